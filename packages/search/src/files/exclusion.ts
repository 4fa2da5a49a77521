import path from 'node:path';
import { isInside } from '@repohub/core';
import { linkStatIfPresent } from '@repohub/core/files';
import { kindOf } from './entries.ts';
import { DEFAULT_FILTERS, EntryFilter } from './filters.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { type SkipReason, WIDENING_ARGUMENTS } from './skip-reasons.ts';

/** Why a search with no filters leaves a path out. */
export interface Exclusion {
  reason: string;
  /** The path itself, or the folder around it, that is left out. */
  at?: string;
  /** The user's own ignore rules have no `file`. */
  rule?: { file?: string; pattern: string };
  /** The argument of `workspace_search` that brings the path in. */
  include_with?: string;
}

/** Judges each folder on the way to a file, then the file. Both paths are absolute. */
export function exclusionOf(root: string, file: string): Exclusion | undefined {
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
    const place = path.relative(root, absolute);
    const outcome = filter.judge({
      kind,
      name,
      path: place,
      verdict: rules.judge(absolute, name, kind === 'folder'),
    });
    if (outcome !== 'keep') {
      const ruling =
        outcome === 'ignored' ? rules.rulingOn(absolute, name, kind === 'folder') : undefined;
      const rule = ruling && { file: ruling.file, pattern: ruling.rule.text };
      const include_with = WIDENING_ARGUMENTS[outcome as SkipReason];
      return { reason: outcome, at: place, rule, include_with };
    }
    if (kind === 'file' && at + 1 < names.length) return { reason: 'below_a_file', at: place };
    folder = absolute;
  }
  return undefined;
}
