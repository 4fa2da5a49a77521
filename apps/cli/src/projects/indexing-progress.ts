import { setTimeout as sleep } from 'node:timers/promises';
import { plural } from '@repohub/core';
import type { IndexProgress } from '@repohub/daemon/client';
import { SingleBar } from 'cli-progress';
import { remark } from '../output.ts';

const POLL_INTERVAL_MS = 200;
const LOG_LINE_INTERVAL_MS = 5000;

/** Shows a bar until indexing ends; where there is no terminal, a line now and then. */
export async function showIndexing(poll: () => Promise<IndexProgress>): Promise<void> {
  const bar = new SingleBar({
    format: 'Indexing {bar} {percentage}%  {value}/{total} files',
    barsize: 30,
    clearOnComplete: true,
    noTTYOutput: true,
    notTTYSchedule: LOG_LINE_INTERVAL_MS,
    linewrap: true,
  });
  let progress = await poll();
  try {
    for (; progress.isBuilding; progress = await poll()) {
      // Until a project has been listed, there is no total to show.
      if (progress.done > 0 && !bar.isActive) bar.start(progress.total, progress.done);
      bar.setTotal(progress.total);
      bar.update(progress.done);
      await sleep(POLL_INTERVAL_MS);
    }
    bar.setTotal(progress.total);
    bar.update(progress.done);
  } finally {
    bar.stop();
  }
  for (const problem of progress.problems)
    remark(`Indexing failed, so searches are slower: ${problem}`);
  if (progress.total > 0 && progress.problems.length === 0)
    remark(`Indexed ${plural(progress.total, 'file')}.`);
}
