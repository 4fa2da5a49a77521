import path from 'node:path';
import { expandHome, HubError, resolveLinks } from '@repohub/core';
import type { ProjectPolicy, RunnerSettings } from '@repohub/runner';
import { DAY_MS } from '../activity/days.ts';
import type { Overrides } from './choices.ts';
import type { Profile } from './profile.ts';

export interface Policies {
  usual: ProjectPolicy;
  /** By the folder of a checkout. Later ones beat earlier ones. */
  special: (Partial<ProjectPolicy> & { root: string })[];
}

export function resolveRunner(
  overrides: Overrides,
  { runner = {} }: Profile,
  sharedPrograms: RunnerSettings['sharedPrograms'],
): RunnerSettings {
  return {
    sharedPrograms,
    isCacheEnabled: overrides.enableCache ?? runner.cache ?? false,
    maxConcurrent: runner.max_concurrent ?? 4,
    maxQueued: runner.max_queued ?? 64,
    planLifetimeMs: (runner.plan_seconds ?? 900) * 1000,
    graceMs: (runner.grace_seconds ?? 5) * 1000,
    keepRuns: runner.keep_runs ?? 200,
    keepMs: (runner.keep_days ?? 14) * DAY_MS,
  };
}

export function resolvePolicies(overrides: Overrides, { runner = {} }: Profile): Policies {
  const named = (runner.projects ?? []).map((project) => ({
    root: resolveLinks(project.path),
    isTrusted: project.trusted,
    catalogRoots: (overrides.catalogRoot ?? project.catalog_roots)?.map(parseRoot),
    candidateRoots: (overrides.candidateRoot ?? project.candidate_roots)?.map(parseRoot),
  }));
  const trusted = (overrides.enableRunner && overrides.workspace) || [];
  return {
    usual: {
      isTrusted: false,
      catalogRoots: (overrides.catalogRoot ?? runner.catalog_roots ?? ['catalog']).map(parseRoot),
      candidateRoots: (
        overrides.candidateRoot ??
        runner.candidate_roots ?? ['tools', 'scripts']
      ).map(parseRoot),
    },
    special: [
      ...named,
      ...trusted.map((folder) => ({ root: resolveLinks(folder), isTrusted: true })),
    ],
  };
}

export function parseRoot(given: string): string {
  const root = path.normalize(expandHome(given)).replace(/(.)\/$/, '$1');
  if (root.split('/')[0] !== '..') return root;
  throw new HubError(
    'invalid_argument',
    `The root "${given}" leads out of the project. Give a private root as an absolute path.`,
  );
}
