/**
 * What pulls, merges and rebases have brought into a worktree since a plan's base. The reflog tells
 * those from the plan's own commits, which stay its own on whatever branch they were made.
 */

import type { Commits, RefMove } from '@repohub/core/git';
import type { Base } from '../rules/events.ts';

const MAX_ARRIVALS = 50;
const MOVES_ONLY = /^(?:pull|merge|checkout|reset|rebase|branch|fetch|clone)\b/i;
const REWRITES = /^[^:]*\((?:pick|reword|edit|squash|fixup|continue|merge)\)/;

/** The commits after `from`, up to `to`, are other people's. */
export interface Arrival {
  from: string;
  to: string;
}

/** `mergeHead` is the other side of a merge that has not been committed. Oldest first. */
export async function arrivalsSince(
  commits: Commits,
  base: Base & { commit: string; isShared: boolean },
  head: string,
  mergeHead: string | undefined,
): Promise<Arrival[]> {
  if (head === base.commit && !mergeHead) return [];
  const [later = [], moves] = await Promise.all([
    commits.only(head, [base.commit]),
    commits.moves('HEAD'),
  ]);
  const isLater = new Set(later);
  const entries = moves
    .flatMap((move, at) => incomingOf(move, moves[at + 1]?.to))
    .filter(({ tip }) => isLater.has(tip))
    .reverse()
    .concat(mergeHead ? [{ tip: mergeHead, before: head, by: moves[0]?.by ?? '' }] : []);
  if (entries.length === 0) return [];

  const mainBranches = await commits.mainBranches();
  const mainLine = mainBranches
    .filter((name) => name !== base.branch)
    .map((name) => `refs/heads/${name}`);
  const makers = await makersOfOwnCommits(commits, base, moves, mainBranches);
  const arrivals: Arrival[] = [];
  for (const { tip, before, by } of entries.slice(-MAX_ARRIVALS)) {
    const known = [before, base.commit, ...arrivals.map(({ to }) => to)];
    const fresh = await commits.only(tip, [...known, ...base.otherTips]);
    // Whoever merges a branch that they made during the plan merges the plan's own work.
    // The agents of a shared plan may each commit under another name.
    const isOwn = (maker: string | undefined): boolean =>
      maker !== undefined && (base.isShared || maker === by || maker === ANYONE);
    if (!fresh || fresh.some((commit) => isOwn(makers.get(commit)))) continue;
    // No reflog is left of a worktree that was removed, or of a commit that was made by a stash.
    const elsewhere = [...known, ...base.otherTips, ...mainLine];
    if ((await commits.localCommitters(tip, elsewhere, base.at)).some(isOwn)) continue;
    const from = await commits.forkPoint(tip, known);
    if (from && from !== tip) arrivals.push({ from, to: tip });
  }
  return arrivals;
}

/** Stands for the maker of a commit on the plan's own branch, which is the plan's whoever made it. */
const ANYONE = '*';

function incomingOf(
  { to, parents, by, action }: RefMove,
  before: string | undefined,
): { tip: string; before: string; by: string }[] {
  if (before === undefined) return [];
  const isMergeCommit =
    parents.length > 1 && parents[0] === before && /^(?:pull|merge|commit)/.test(action);
  const tips = isMergeCommit && !/fast-forward/i.test(action) ? parents.slice(1) : [to];
  return isMergeCommit || !makesCommit(action) ? tips.map((tip) => ({ tip, before, by })) : [];
}

function makesCommit(action: string): boolean {
  return !MOVES_ONLY.test(action) || REWRITES.test(action);
}

/** By commit: who made it in this repository. What was made on the main line, beside the plan's branch, is left out. */
async function makersOfOwnCommits(
  commits: Commits,
  base: Base,
  headMoves: RefMove[],
  mainBranches: string[],
): Promise<Map<string, string>> {
  const branchMoves = await commits.moves('--branches');
  const made = [...headMoves, ...branchMoves].filter(({ action }) => makesCommit(action));
  const makers = new Map(made.map(({ to, by }) => [to, by]));
  for (const { ref, to } of made) {
    if (ref === base.branch) makers.set(to, ANYONE);
    else if (mainBranches.includes(ref)) makers.delete(to);
  }
  return makers;
}
