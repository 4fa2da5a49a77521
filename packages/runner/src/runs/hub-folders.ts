/** Where a test runner's reports and builds go, so that they stay out of the worktree. */

import { existsSync, mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { digestOf, hexOf } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import type { RunnerContext } from '../context.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import { WHOLE_STDOUT } from '../processes/messages.ts';
import type { HubFolders } from '../test-runners/test-runner.ts';

const SUPPORT_FOLDER = fileURLToPath(new URL('./test-runners', import.meta.url));
/** No run may take longer, so a folder that is older is in no run's use. */
const LONGEST_RUN_MS = 86_400_000;

export function hubFoldersOf(context: RunnerContext, { id, resolved }: PreparedRun): HubFolders {
  const entryKey = hexOf(digestOf(resolved.project.id, resolved.entry.manifest.id)).slice(0, 16);
  return {
    reports: reportsFolderOf(context, id),
    builds: context.folderOf(`builds/${entryKey}`),
    support: SUPPORT_FOLDER,
  };
}

export function reportsFolderOf(context: RunnerContext, runId: string): string {
  return context.folderOf(`reports/${runId}`);
}

export function makeHubFolders({ reports, builds }: HubFolders): void {
  for (const folder of [reports, builds]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  utimesSync(builds, new Date(), new Date());
}

/** Reports are not masked, and may be large. */
export async function removeRawReports(context: RunnerContext, runId: string): Promise<void> {
  const places = [reportsFolderOf(context, runId), `${context.folderOf(runId)}/${WHOLE_STDOUT}`];
  for (const place of places.filter(existsSync)) await rm(place, { recursive: true, force: true });
}

export async function removeUnusedBuilds(context: RunnerContext): Promise<void> {
  const builds = context.folderOf('builds');
  const oldest = Date.now() - Math.max(context.settings.keepMs, LONGEST_RUN_MS);
  for (const name of existsSync(builds) ? readdirSync(builds) : []) {
    const usedAt = statIfPresent(`${builds}/${name}`)?.mtimeMs ?? 0;
    if (usedAt < oldest) await rm(`${builds}/${name}`, { recursive: true, force: true });
  }
}
