import { statIfPresent } from '@repohub/core/files';
import { tidyReplacement } from '../cache/restore.ts';
import type { RunnerContext } from '../context.ts';
import { endFamily, isSameGroup } from '../processes/process-group.ts';
import type { RunRow } from '../store/run-store.ts';
import type { Unfinished } from '../store/schema.ts';
import { type Receipt, verdictOf } from './receipt.ts';
import { isFinished } from './states.ts';

/** Ends what is left of the runs that an earlier hub did not finish, and closes their receipts. */
export async function recoverRuns(context: RunnerContext): Promise<void> {
  const rows = context.runs.unfinished();
  // Processes first: they must go even if the disk is too full to say so.
  await Promise.all(rows.map((row) => removeLeftovers(row).catch(context.logFailure)));
  for (const row of rows) await close(context, row).catch(context.logFailure);
}

async function removeLeftovers({ id, unfinished }: RunRow): Promise<void> {
  const { mark, isolatedRoot } = unfinished as Unfinished;
  await endFamily({ runId: id, group: mark && isSameGroup(mark) ? mark.group : undefined }, 0);
  if (isolatedRoot) tidyReplacement(isolatedRoot, id);
}

async function close(context: RunnerContext, row: RunRow): Promise<void> {
  const { id } = row;
  const owners = { id: row.projectId, repositoryId: row.repositoryId };
  const kept = await context.host('read', { among: [owners], id });
  let receipt = kept?.payload as unknown as Receipt | undefined;

  // The hub may have died between saving a result and noting that it had.
  if (!receipt || !isFinished(receipt.state)) {
    const { receipt: last, evidenceRefs } = row.unfinished as Unfinished;
    receipt = interrupted(context.folderOf(id), last);
    const observations = [{ id, kind: 'run' as const, payload: receipt, evidenceRefs }];
    await context.host('keep', { owners, observations });
  }
  const finishedAt = Date.parse(receipt.finished_at ?? '');
  context.runs.update(id, { verdict: verdictOf(receipt), finishedAt, unfinished: null });
}

function interrupted(folder: string, last: Receipt): Receipt {
  const sizeOf = (name: string): number => statIfPresent(`${folder}/${name}.log`)?.size ?? 0;
  return {
    ...last,
    state: 'interrupted',
    termination_reason: 'server_restart',
    finished_at: new Date().toISOString(),
    stdout_bytes: sizeOf('stdout'),
    stderr_bytes: sizeOf('stderr'),
    streams_retained: statIfPresent(folder) !== undefined,
    observation_partial: true,
  };
}
