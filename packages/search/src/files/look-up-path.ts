import path from 'node:path';
import { isInside } from '@repohub/core';
import {
  type Exclusion,
  linkStatIfPresent,
  type PathAnswer,
  type PathQuestion,
} from '@repohub/core/files';
import { kindOf } from './entries.ts';
import {
  DEFAULT_FILTERS,
  EntryFilter,
  filtersFor,
  type SkipReason,
  WIDENING_ARGUMENTS,
} from './filters.ts';
import { IgnoreRules } from './ignore-rules.ts';
import type { ProjectFiles } from './project-files.ts';

export async function lookUpPath(
  files: ProjectFiles,
  { project, file, maxNamesakes, deadline }: PathQuestion,
): Promise<Omit<PathAnswer, 'maxRankedBytes'>> {
  const exclusion = exclusionOf(project.root, file);
  const own = path.relative(project.root, file);
  if (own === '') return { exclusion, namesakes: [], hasAllNamesakes: true };
  const name = path.basename(file).toLowerCase();
  const filters = filtersFor(project, { ...DEFAULT_FILTERS, hidden: name.startsWith('.') }, 'path');
  const answer = await files.withSelection(filters, deadline, ({ files: all, timedOut }) => {
    const found = all.filter((each) => each.name.toLowerCase() === name && each.path !== own);
    const namesakes = found.slice(0, maxNamesakes).map((each) => each.path);
    return { namesakes, hasAllNamesakes: !timedOut && found.length <= maxNamesakes };
  });
  return { exclusion, namesakes: [], hasAllNamesakes: false, ...answer };
}

/** Judges each folder on the way to a file, then the file. Both paths are absolute. */
function exclusionOf(root: string, file: string): Exclusion | undefined {
  if (!isInside(root, file)) return { reason: 'outside' };
  const relative = path.relative(root, file);
  const filter = new EntryFilter(DEFAULT_FILTERS);
  const names = relative === '' ? [] : relative.split('/');
  let rules = IgnoreRules.above(root);
  let folder = root;
  for (const [at, name] of names.entries()) {
    rules = rules.descend(folder, () => true);
    const absolute = path.join(folder, name);
    const stats = linkStatIfPresent(absolute);
    const presumed = at + 1 < names.length ? 'folder' : 'file';
    const kind = stats ? kindOf(stats) : presumed;
    const walked = path.relative(root, absolute);
    const outcome = filter.judge({
      kind,
      name,
      path: walked,
      ignoreState: rules.judge(absolute, name, kind === 'folder'),
    });
    if (outcome !== 'keep') {
      const ruling =
        outcome === 'ignored' ? rules.rulingOn(absolute, name, kind === 'folder') : undefined;
      const rule = ruling && { file: ruling.file, pattern: ruling.rule.text };
      const include_with = WIDENING_ARGUMENTS[outcome as SkipReason];
      return { reason: outcome, at: walked, rule, include_with };
    }
    if (kind === 'file' && at + 1 < names.length) return { reason: 'below_a_file', at: walked };
    folder = absolute;
  }
  return undefined;
}
