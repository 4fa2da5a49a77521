import path from 'node:path';
import { IgnoreRules, kindOf, linkStatIfPresent } from '@repohub/core/files';
import { DEFAULT_FILTERS, EntryFilter } from '../selection/filters.ts';
import { type SkipReason, WIDENING_ARGUMENTS } from '../selection/skip-reasons.ts';
import type { IgnoreRuleFacts, SearchFacts } from './path-facts.ts';

/** Judges each folder on the way to a path, then the path, as a search with no filters would. */
export function searchCoverageOf(root: string, relative: string): SearchFacts {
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
      const ignore_rule = ruling && ruleFactsOf(root, ruling.file, ruling.rule.text);
      const include_with = WIDENING_ARGUMENTS[outcome as SkipReason];
      return { covered: false, reason: outcome, at: place, ignore_rule, include_with };
    }
    if (kind === 'file' && at + 1 < names.length)
      return { covered: false, reason: 'below_a_file', at: place };
    folder = absolute;
  }
  return { covered: true };
}

/** `file` is absolute, or undefined for the user's own rules. */
export function ruleFactsOf(
  root: string,
  file: string | undefined,
  pattern: string,
  line?: number,
): IgnoreRuleFacts {
  return {
    source: file ? path.relative(root, file) : "the user's global ignore file",
    pattern,
    line,
  };
}
