import { stampAfter } from '../rules/decide.ts';
import type { Worktree } from '../rules/events.ts';
import type { Plan } from '../rules/plan.ts';
import type { Change, Ledger } from './ledger.ts';

/** Gives one worktree's plans to another, with no owner. Call it in a transaction. Returns how many. */
export function adoptPlans(ledger: Ledger, from: Worktree, to: Worktree): number {
  const worktree = { id: to.id, repositoryId: to.repositoryId };
  const rows = ledger.store
    .ofRepository(from.repositoryId)
    .filter((row) => row.projectId === from.id);
  const changes = rows.reverse().map(({ id }): Change => {
    const plan = ledger.find(id) as Plan;
    const stamp = stampAfter(plan, new Date().toISOString());
    return [
      plan,
      {
        ...stamp,
        type: 'plan.transferred',
        worktree,
        owner: null,
        reason: 'repohub project adopt',
      },
    ];
  });
  if (changes.length > 0) ledger.append(changes);
  return changes.length;
}
