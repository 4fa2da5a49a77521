import { setTimeout as sleep } from 'node:timers/promises';
import { plural } from '@repohub/core';
import type { ProjectsReport } from '@repohub/search/tools';
import { SingleBar } from 'cli-progress';
import type { HubClient } from './hub-client.ts';
import { remark } from './output.ts';

const POLL_INTERVAL_MS = 200;
const LOG_LINE_INTERVAL_MS = 5000;

/** Shows a bar until the projects are indexed; where there is no terminal, a line now and then. */
export async function showIndexing(client: HubClient, aliases: string[]): Promise<void> {
  const bar = new SingleBar({
    format: 'Indexing {bar} {percentage}%  {value}/{total} files',
    barsize: 30,
    clearOnComplete: true,
    noTTYOutput: true,
    notTTYSchedule: LOG_LINE_INTERVAL_MS,
    linewrap: true,
  });
  try {
    for (;;) {
      const { reply } = await client.ask<ProjectsReport>('status', { kind: 'projects' });
      const repos = reply.repos.filter((repo) => aliases.includes(repo.alias));
      const total = repos.reduce((sum, repo) => sum + repo.progress.text.total, 0);
      const done = repos.reduce((sum, repo) => sum + repo.progress.text.done, 0);
      if (!repos.some((repo) => repo.status === 'building')) {
        bar.stop();
        const failed = repos.filter((repo) => repo.status === 'error');
        for (const repo of failed) remark(`${repo.alias}: ${repo.status_message}`);
        if (failed.length < repos.length) remark(`Indexed ${plural(total, 'file')}.`);
        return;
      }
      // Until a project has been listed, there is no total to show.
      if (done > 0 && !bar.isActive) bar.start(total, done);
      bar.setTotal(total);
      bar.update(done);
      await sleep(POLL_INTERVAL_MS);
    }
  } finally {
    bar.stop();
  }
}
