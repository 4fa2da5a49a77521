/** Plans in an archive: one ledger a file. */
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { HubError, hasCode, plural } from '@repohub/core';
import type { ArchiveContext, ArchiveCounts, ArchivePart } from '@repohub/core/archive';
import { filesAt } from '@repohub/core/contents';
import { statIfPresent } from '@repohub/core/files';
import { type PlanRow, PlanStore } from '../ledger/plan-store.ts';
import { readEvents } from '../ledger/read-events.ts';
import { newPlanId, type PlanEvent } from '../rules/events.ts';
import { replay } from '../rules/evolve.ts';

const MAX_LEDGER_BYTES = 256 * 1024 * 1024;

export const plansPart: ArchivePart = { name: 'plans', export: exportPlans, restore };

function plansOf(store: PlanStore, { project }: ArchiveContext): PlanRow[] {
  return store.ofRepository(project.repositoryId).filter((row) => row.projectId === project.id);
}

async function exportPlans(context: ArchiveContext): Promise<ArchiveCounts> {
  const store = new PlanStore(context.database);
  const rows = plansOf(store, context);
  for (const { id } of rows) {
    const file = path.join(context.folder, `${id}.jsonl`);
    writeFileSync(file, `${store.lines(id).join('\n')}\n`, { mode: 0o600 });
  }
  return { plans: rows.length };
}

async function restore(context: ArchiveContext): Promise<ArchiveCounts> {
  const { project, folder, stateDirectory } = context;
  const store = new PlanStore(context.database);
  const names = filesAt(folder, '', Number.POSITIVE_INFINITY);
  const present = plansOf(store, context).length;
  if (names.length > 0 && present > 0) {
    const message = `${project.alias} already has ${plural(present, 'plan')}, so nothing was restored.`;
    throw new HubError('invalid_transition', `${message} Restore into a project that has none.`);
  }

  const worktree = { id: project.id, repositoryId: project.repositoryId };
  for (const name of names) {
    const original = eventsIn(folder, name);
    const { planID: id } = original[0] as PlanEvent;
    // The hub may have the plan for another project, or mirrors that are ahead of this archive.
    const isTaken = store.find(id) ?? statIfPresent(path.join(stateDirectory, 'plans', id));
    const planID = isTaken ? newPlanId() : id;
    const events = original.map((event) => ({
      ...event,
      planID,
      ...('worktree' in event && { worktree }),
    }));
    store.append(replay(events), events);
  }
  return { plans: names.length };
}

function eventsIn(folder: string, name: string): PlanEvent[] {
  const file = path.join(folder, name);
  if ((statIfPresent(file)?.size ?? 0) > MAX_LEDGER_BYTES) {
    throw new HubError(
      'backup_invalid',
      `plans/${name} in the archive is over ${MAX_LEDGER_BYTES} bytes.`,
    );
  }
  try {
    return readEvents(readFileSync(file, 'utf8').split('\n'), `plans/${name} in the archive`)
      .events;
  } catch (error) {
    if (hasCode(error, 'STATE_CORRUPT')) throw new HubError('backup_invalid', error.message);
    throw error;
  }
}
