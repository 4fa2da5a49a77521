/** Evidence is never stored. It is judged against the files each time it is shown. */

import type { JudgedProof } from '@repohub/core';
import { preview } from '@repohub/core';
import type { CheckView, Evidence, EvidenceCounts, ReadReply } from '../replies.ts';
import type { TaskCheck } from '../rules/events.ts';
import type { Plan, Task } from '../rules/plan.ts';

const MAX_NAMED = 5;
const MAX_AMENDED = 10;
const NOT_JUDGED: JudgedProof = { standing: 'unknown', detail: '' };

export type Proofs = ReadonlyMap<string, JudgedProof>;

export function refsOf(tasks: Task[]): string[] {
  const refs = new Set<string>();
  for (const { checks } of tasks) for (const { ref } of checks) refs.add(ref);
  return [...refs];
}

export function evidenceOf({ status, checks }: Task, proofs: Proofs): Evidence {
  if (status !== 'completed') return 'none';
  if (checks.length === 0) return 'claimed';
  return checks.every(({ ref }) => proofs.get(ref)?.standing === 'passed') ? 'proven' : 'stale';
}

export function checkViewOf(check: TaskCheck, proofs: Proofs): CheckView {
  const { standing, run_id, detail, last_failure } = proofs.get(check.ref) ?? NOT_JUDGED;
  const failure = last_failure && `Its last run failed: ${last_failure}.`;
  return {
    check: check.ref,
    standing,
    runID: run_id,
    detail: preview([detail, failure].filter(Boolean).join(' '), 400) || undefined,
    declarationChanged: hasChanged(check, proofs) || undefined,
  };
}

function hasChanged({ ref, declaration }: TaskCheck, proofs: Proofs): boolean {
  return (proofs.get(ref)?.declaration ?? declaration) !== declaration;
}

export function countEvidence({ tasks }: Plan, proofs: Proofs): EvidenceCounts {
  const counts = { none: 0, proven: 0, claimed: 0, stale: 0 };
  for (const task of tasks) counts[evidenceOf(task, proofs)]++;
  return { proven: counts.proven, claimed: counts.claimed, stale: counts.stale };
}

/** What a reader of the summary must not miss: checks that are stale, removed or redeclared. */
export function doubtsAbout(
  { tasks }: Plan,
  proofs: Proofs,
): Pick<ReadReply, 'staleChecks' | 'staleCheckCount' | 'amended' | 'amendedCount'> {
  const reliant = new Map<string, { check: TaskCheck; ids: string[] }>();
  const amended: string[] = [];
  for (const { id, status, checks, amendments } of tasks) {
    if (status === 'cancelled') continue;
    if (amendments.length > 0 || checks.some((check) => hasChanged(check, proofs)))
      amended.push(id);
    for (const check of status === 'completed' ? checks : []) {
      if (proofs.get(check.ref)?.standing === 'passed') continue;
      const entry = reliant.get(check.ref) ?? { check, ids: [] };
      reliant.set(check.ref, entry);
      entry.ids.push(id);
    }
  }
  const staleChecks = [...reliant.values()].slice(0, MAX_NAMED).map(({ check, ids }) => {
    return {
      ...checkViewOf(check, proofs),
      tasks: ids.slice(0, MAX_NAMED),
      taskCount: ids.length,
    };
  });
  return {
    ...(reliant.size > 0 && { staleChecks, staleCheckCount: reliant.size }),
    ...(amended.length > 0 && {
      amended: amended.slice(0, MAX_AMENDED),
      amendedCount: amended.length,
    }),
  };
}
