import path from 'node:path';
import { foldersUpFrom, isInside } from '@repohub/core';
import { findGitLayout, statIfPresent } from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import { type GitFacts, ruleFactsOf } from './path-facts.ts';

/** `absolute` has no link before its last name. The nearest repository decides, as for a submodule. */
export async function gitFactsOf(
  { root, id }: { root: string; id: string },
  absolute: string,
  exists: boolean,
  deadline: number,
): Promise<GitFacts> {
  const start = absolute === root ? root : path.dirname(absolute);
  const folder = foldersUpFrom(start).find((each) => statIfPresent(each)?.isDirectory()) as string;
  const top = findGitLayout(folder)?.top;
  if (!top) return { state: 'not_repository' };

  const checkout = new Checkout(folder, deadline);
  const file = path.relative(folder, absolute) || '.';
  const [tracked, rule] = await Promise.all([
    checkout.isTracked(file),
    checkout.ignoreRuleFor(file),
  ]);
  if (tracked === undefined) return { state: 'unavailable', problem: checkout.problem };
  const ignored = !tracked && rule !== undefined && !rule.pattern.startsWith('!');
  const untracked = exists && !tracked && !ignored;
  const unlisted = untracked ? 'untracked' : 'missing';
  const notTracked = ignored ? 'ignored' : unlisted;
  return {
    state: tracked ? 'tracked' : notTracked,
    repository_root: path.relative(root, top) || '.',
    worktree_id: id,
    tracked,
    ignored,
    untracked,
    modified: tracked ? await checkout.isDirty(file) : undefined,
    ignore_rule: rule && ruleFactsOf(root, ruleFileOf(top, rule.source), rule.pattern, rule.line),
  };
}

/** Gives undefined for the user's global ignore file, whose path a caller should not learn. */
function ruleFileOf(top: string, source: string): string | undefined {
  const file = path.resolve(top, source);
  return isInside(top, file) || file.endsWith('/info/exclude') ? file : undefined;
}
