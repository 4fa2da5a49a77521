import { existsSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { Owners } from '@repohub/core';
import { hexOf, idIn } from '@repohub/core';
import type { Observation, RunnerContext } from '../context.ts';
import { removeUnusedBuilds } from './hub-folders.ts';

const AFTER_RUN_DELAY_MS = 1000;
const MAX_INTERVAL_MS = 60_000;

/** Removes the bytes of old runs. Their receipts stay, and say that the bytes are gone. */
export class Retention {
  private sweptAt = 0;
  private timer: NodeJS.Timeout | undefined;
  private sweeping: Promise<void> = Promise.resolve();

  /** `oldestStart` is when the oldest run that is still going was prepared. */
  constructor(
    private readonly context: RunnerContext,
    private readonly oldestStart: () => number,
  ) {}

  schedule(): void {
    const interval = Math.min(MAX_INTERVAL_MS, this.context.settings.keepMs);
    const delay = Math.max(AFTER_RUN_DELAY_MS, this.sweptAt + interval - Date.now());
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.sweep();
    }, delay);
  }

  sweep(): Promise<void> {
    this.sweeping = this.sweeping.then(() => this.removeExpired()).catch(this.context.logFailure);
    return this.sweeping;
  }

  close(): Promise<void> {
    clearTimeout(this.timer);
    return this.sweeping;
  }

  private async removeExpired(): Promise<void> {
    const { runs, cache, blobs, inputLists, settings, records, writer } = this.context;
    this.sweptAt = Date.now();
    const expirable = runs.expirable(Date.now() - settings.keepMs, settings.keepRuns);
    const cited = new Set(expirable.length > 0 ? records.citedIds() : []);
    for (const { runId, ...owners } of expirable) {
      if (!cited.has(runId)) await this.expire(runId, owners, cited);
    }

    await removeUnusedBuilds(this.context);
    await writer.transaction(() => cache.dropExpired());
    this.removeUnused(blobs.folder, cache.identitiesInUse());
    this.removeUnused(inputLists.folder, [...runs.inputsOfLastPasses(), ...cache.inputsOfLatest()]);
  }

  private async expire(runId: string, owners: Owners, cited: Set<string>): Promise<void> {
    const { context } = this;
    const read = (id: string): Record<string, unknown> | undefined =>
      context.records.read([owners], id)?.payload;
    const receipt = read(runId);
    const artifactIds = ((receipt?.artifact_refs ?? []) as string[]).map(idIn);
    const unneeded = artifactIds.filter((id) => !cited.has(id));

    const observations: Observation[] = [];
    if (receipt?.streams_retained) {
      observations.push({
        id: runId,
        kind: 'run',
        payload: { ...receipt, streams_retained: false },
      });
    }
    for (const id of unneeded) {
      const payload = read(id);
      if (payload?.storage !== 'stored') continue;
      observations.push({ id, kind: 'artifact', payload: { ...payload, storage: 'deleted' } });
    }
    // Files first, since a full disk may be why they must go.
    for (const id of [runId, ...unneeded])
      await rm(context.folderOf(id), { recursive: true, force: true });
    await context.writer.transaction(() => {
      context.records.keep(owners, observations);
      if (unneeded.length === artifactIds.length) context.runs.update(runId, { hasFiles: false });
    });
  }

  private removeUnused(folder: string, digests: string[]): void {
    const used = new Set(digests.map(hexOf));
    const newestRemovable = this.oldestStart();
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      const file = path.join(folder, name);
      const stats = used.has(name) ? undefined : lstatSync(file, { throwIfNoEntry: false });
      // An artifact is another link to it, and a run that is going may be about to claim it.
      if (stats?.nlink === 1 && stats.ctimeMs < newestRemovable) rmSync(file, { force: true });
    }
  }
}
