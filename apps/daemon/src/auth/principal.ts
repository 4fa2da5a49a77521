import { HubError, type Scope, scopes } from '@repohub/core';

/** Who is calling. */
export interface Principal {
  id: string;
  name: string;
  scopes: Scope[];
  /** Null if every project may be reached. */
  repositoryIds: string[] | null;
}

const REPOPLANE_SCOPES: ReadonlyMap<string, Scope> = new Map([
  ['repoplane.read', 'hub.read'],
  ['repoplane.intent.write', 'hub.records.write'],
  ['repoplane.report.import', 'hub.reports.import'],
  ['repoplane.runner.execute', 'hub.run'],
  ['repoplane.state.export', 'hub.export'],
]);

export function parseScope(name: string): Scope {
  const scope = scopes.find((known) => known === name) ?? REPOPLANE_SCOPES.get(name);
  if (scope) return scope;
  throw new HubError('invalid_argument', `There is no scope "${name}". Use ${scopes.join(', ')}.`);
}

export function requireScope(principal: Principal, scope: Scope): void {
  if (principal.scopes.includes(scope)) return;
  throw new HubError(
    'permission_denied',
    `This needs the scope ${scope}, which the token "${principal.name}" lacks. ` +
      'A person can make another with repohub token create.',
  );
}

export function mayReach(principal: Principal, repositoryId: string): boolean {
  return principal.repositoryIds?.includes(repositoryId) ?? true;
}
