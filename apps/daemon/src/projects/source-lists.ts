import path from 'node:path';
import { HubError, isInside, type Project, resolveInProject, resolveLinks } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { parseRoot } from '../settings/runner-settings.ts';
import { parseRuleFile } from '../settings/search-settings.ts';

/** By RepoPlane's name for each. */
export const SOURCE_LISTS = {
  catalog_root: 'catalogRoots',
  candidate_root: 'candidateRoots',
  rule_file: 'ruleFiles',
  symbol_index: 'symbolIndexes',
} as const;

export type SourceList = keyof typeof SOURCE_LISTS;

export const MAX_SOURCES = 64;

/** One spelling for each, so that it can be found again. It need not exist. */
export function spell(list: SourceList, given: string, { root }: Project): string {
  if (list === 'rule_file') return parseRuleFile(given);
  return parseRoot(
    path.isAbsolute(given) && isInside(root, given) ? path.relative(root, given) : given,
  );
}

export function checkSource(
  list: SourceList,
  value: string,
  project: Project,
  stateDirectory: string,
): void {
  if (list === 'rule_file') return;
  const subject = `${list} ${JSON.stringify(value)}`;
  const isPrivateRoot = list !== 'symbol_index' && path.isAbsolute(value);
  const place = isPrivateRoot
    ? resolveLinks(value)
    : path.join(project.root, resolveInProject(project, value, list));
  if (isPrivateRoot && (isInside(stateDirectory, place) || isInside(place, stateDirectory))) {
    throw new HubError('workspace_state_overlap', `${subject} overlaps the hub's state directory.`);
  }
  const stats = statIfPresent(place);
  if (list === 'symbol_index' ? stats?.isFile() : stats?.isDirectory()) return;
  throw new HubError(
    'source_not_found',
    `${subject} is no ${list === 'symbol_index' ? 'file' : 'folder'}.`,
  );
}
