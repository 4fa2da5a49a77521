import { statIfPresent } from '@repohub/core/files';
import { tidyReplacement } from '../cache/restore.ts';
import type { RunnerContext } from '../context.ts';
import { endFamily, isSameGroup } from '../processes/process-group.ts';
import type { Unfinished } from '../schema.ts';
import { verdictOf } from './receipt.ts';
import type { Receipt } from './replies.ts';
import { isFinished } from './replies.ts';
import type { RunRow } from './run-store.ts';

/** Every job waits for the recovery, so it does not outwait a restore. */
const LOCK_WAIT_MS = 1000;

/** Ends what is left of the runs that an earlier hub did not finish, and closes their receipts. */
export async function recoverRuns(context: RunnerContext): Promise<void> {
  const rows = context.runs.unfinished();
  // Processes first: they must go even if the disk is too full to say so.
  await Promise.all(rows.map((row) => removeLeftovers(row).catch(context.logFailure)));
  for (const row of rows) {
    const deadline = Date.now() + LOCK_WAIT_MS;
    await context.writer
      .transaction(() => close(context, row), { deadline })
      .catch(context.logFailure);
  }
}

async function removeLeftovers({ id, unfinished }: RunRow): Promise<void> {
  const { mark, isolatedRoot } = unfinished as Unfinished;
  await endFamily({ runId: id, group: mark && isSameGroup(mark) ? mark.group : undefined }, 0);
  if (isolatedRoot) tidyReplacement(isolatedRoot, id);
}

function close(context: RunnerContext, row: RunRow): void {
  const { id } = row;
  const owners = { id: row.projectId, repositoryId: row.repositoryId };
  const kept = context.records.read([owners], id);
  let receipt = kept?.payload as unknown as Receipt | undefined;

  // Release 0.1.0 saved the receipt before the verdict, and may have died between the two.
  if (!receipt || !isFinished(receipt.state)) {
    const { receipt: last, evidenceRefs } = row.unfinished as Unfinished;
    receipt = interrupted(context.folderOf(id), last);
    context.records.keep(owners, [{ id, kind: 'run', payload: receipt, evidenceRefs }]);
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
