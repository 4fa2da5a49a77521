/** The names that a profile, a command or a provider may give a scope. */
import { HubError, type Scope, scopes } from '@repohub/core';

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
