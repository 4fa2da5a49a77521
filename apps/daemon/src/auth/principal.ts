import { HubError, type Scope, sha256Hex } from '@repohub/core';

/** Who is calling. */
export interface Principal {
  id: string;
  name: string;
  scopes: Scope[];
  /** Null if every project and remote may be reached. A remote is here as `idOfRemote` gives it. */
  repositoryIds: string[] | null;
  /** For a provider's token: the scopes that another token of the same subject could have. */
  obtainable?: Scope[];
  expiresAt?: string | null;
}

/** What authentication needs of the project registry, since tokens are limited by alias. */
export interface ProjectNames {
  remotes: string[];
  store: { byAlias(alias: string): { repositoryId: string } | undefined };
  named(alias: string): { repositoryId: string };
  addedCheckoutOf(repositoryId: string): { alias: string } | undefined;
}

export function requireScope(principal: Principal, scope: Scope): void {
  if (principal.scopes.includes(scope)) return;
  throw new HubError(
    'permission_denied',
    `This needs the scope ${scope}, which the token "${principal.name}" lacks. ` +
      (principal.obtainable
        ? "The hub's profile decides which scopes it can get."
        : 'A person can make another with repohub token create.'),
  );
}

export function hasAnyScope({ scopes }: Principal, wanted: Scope[]): boolean {
  return wanted.some((scope) => scopes.includes(scope));
}

export function requireAnyScope(principal: Principal, wanted: Scope[]): void {
  if (hasAnyScope(principal, wanted)) return;
  throw new HubError(
    'permission_denied',
    `This needs the scope ${wanted.join(' or ')}. Ask the hub's operator.`,
  );
}

export function mayReach(principal: Principal, repositoryId: string): boolean {
  return principal.repositoryIds?.includes(repositoryId) ?? true;
}

export function idOfRemote(name: string): string {
  return `remote:${name}`;
}

/** All of a subject's tokens get the same id, so its sessions, plans and runs outlast any one token. */
export function idOfOutsider(issuer: string, subject: string): string {
  return sha256Hex(JSON.stringify([issuer, subject])).slice(0, 32);
}

/** An alias that no project has yet gives no access. */
export function repositoriesNamed(
  aliases: string[] | undefined,
  { store, remotes }: ProjectNames,
): string[] | null {
  const idOf = (alias: string): string | undefined =>
    remotes.includes(alias) ? idOfRemote(alias) : store.byAlias(alias)?.repositoryId;
  return aliases?.flatMap((alias) => idOf(alias) ?? []) ?? null;
}
