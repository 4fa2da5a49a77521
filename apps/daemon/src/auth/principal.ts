import { createHash } from 'node:crypto';
import { HubError, type Scope, scopes } from '@repohub/core';
import type { ProjectRegistry } from '../projects/project-registry.ts';

/** Who is calling. */
export interface Principal {
  id: string;
  name: string;
  scopes: Scope[];
  /** Null if every project may be reached. */
  repositoryIds: string[] | null;
  /** For a provider's token: the scopes that another token of the same subject could have. */
  obtainable?: Scope[];
  expiresAt?: string | null;
}

const REPOPLANE_SCOPES: ReadonlyMap<string, Scope> = new Map([
  ['repoplane.read', 'hub.read'],
  ['repoplane.intent.write', 'hub.records.write'],
  ['repoplane.report.import', 'hub.reports.import'],
  ['repoplane.runner.execute', 'hub.run'],
  ['repoplane.state.export', 'hub.export'],
]);

export function scopeNamed(name: string): Scope | undefined {
  return scopes.find((known) => known === name) ?? REPOPLANE_SCOPES.get(name);
}

/** Entra ID writes a scope after its resource, as in `api://repohub/hub.read`. */
export function splitQualified(name: string): { resource: string; name: string } {
  const [, resource = '', last = name] = /^([!#-[\]-~]+)\/([^/]+)$/.exec(name) ?? [];
  return { resource, name: last };
}

export function parseScope(name: string): Scope {
  const scope = scopeNamed(name);
  if (scope) return scope;
  throw new HubError('invalid_argument', `There is no scope "${name}". Use ${scopes.join(', ')}.`);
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

export function mayReach(principal: Principal, repositoryId: string): boolean {
  return principal.repositoryIds?.includes(repositoryId) ?? true;
}

/** It stays the same from one of a subject's tokens to the next, and so do its sessions, plans and runs. */
export function idOfOutsider(issuer: string, subject: string): string {
  return createHash('sha256')
    .update(JSON.stringify([issuer, subject]))
    .digest('hex')
    .slice(0, 32);
}

/** An alias that no project has yet gives nothing. */
export function repositoriesNamed(
  aliases: string[] | undefined,
  { store }: ProjectRegistry,
): string[] | null {
  return aliases?.flatMap((alias) => store.byAlias(alias)?.repositoryId ?? []) ?? null;
}
