/** Plans in an archive: one ledger a file. */

import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Counts } from '@repohub/core';
import { HubError, hasCode, plural, unlessRefused } from '@repohub/core';
import type { ArchivePart, ExportContext, RestoreContext } from '@repohub/core/archive';
import { filesAt } from '@repohub/core/contents';
import { statIfPresent } from '@repohub/core/files';
import { PlanMerger, titleOf } from '../exchange/merge.ts';
import { planFiles } from '../exchange/plan-files.ts';
import { originOf } from '../exchange/steps.ts';
import { EVENTS_FILE } from '../mirrors/mirror-files.ts';
import { newPlanId, type PlanEvent } from '../rules/events.ts';
import { replay } from '../rules/evolve.ts';
import { mirrorsIn } from './mirrored-ids.ts';
import { PlanStore } from './plan-store.ts';
import { readEvents } from './read-events.ts';
import { mirrorText } from './recover.ts';

const MAX_LEDGER_BYTES = 256 * 1024 * 1024;

export const plansPart: ArchivePart = {
  name: 'plans',
  export: exportPlans,
  restore,
  sync: planFiles,
};

/** Like a list, it has the plans of the repository's worktrees that are gone too. */
async function exportPlans(context: ExportContext): Promise<Counts> {
  const { project, livingIds } = context;
  const store = new PlanStore(context.database);
  const rows = store.ofWorktree(project, livingIds);
  for (const { id } of rows) {
    const file = path.join(context.folder, `${id}.jsonl`);
    writeFileSync(file, `${store.lines(id).join('\n')}\n`, { mode: 0o600 });
  }
  return { plans: rows.length };
}

async function restore(context: RestoreContext): Promise<Counts> {
  const { project, folder, stateDirectory, onMerged } = context;
  const store = new PlanStore(context.database);
  const names = filesAt(folder, '', Number.POSITIVE_INFINITY);
  const present = store.ofWorktree(project).length;
  if (names.length > 0 && present > 0 && !onMerged) {
    const message = `${project.alias} already has ${plural(present, 'plan')}, so nothing was restored.`;
    throw new HubError(
      'invalid_transition',
      `${message} Restore into a project that has none, or pass --merge.`,
    );
  }

  const worktree = { id: project.id, repositoryId: project.repositoryId };
  const merger = onMerged && new PlanMerger(context);
  let plans = 0;
  for (const name of names) {
    const archived = eventsIn(folder, name);
    if (merger?.knows(archived)) {
      const arrival = merger.merge(archived);
      if (!arrival) continue;
      onMerged?.(arrival);
      plans++;
      continue;
    }
    const { planID: id } = archived[0] as PlanEvent;
    // The hub may have the plan for another project, or only its mirrors.
    const original = store.find(id) ? undefined : withMirror(archived, mirrorsIn(stateDirectory));
    const planID = original ? id : newPlanId();
    const events = (original ?? archived).map((event) => ({
      ...event,
      planID,
      ...('worktree' in event && { worktree }),
      ...(event.type === 'plan.created' && !original && { origin: originOf(archived) }),
    }));
    const plan = replay(events);
    store.append(plan, events);
    onMerged?.({
      id: planID,
      title: titleOf(plan),
      author: plan.author,
      outcome: 'new',
      notes: [],
    });
    plans++;
  }
  return { plans };
}

/** The longer of the two ledgers, unless they disagree. Then the mirror is left for `plan recover`. */
function withMirror(archived: PlanEvent[], mirrors: string): PlanEvent[] | undefined {
  const { planID } = archived[0] as PlanEvent;
  if (!statIfPresent(path.join(mirrors, planID))) return archived;
  const lines = mirrorText(mirrors, `${planID}/${EVENTS_FILE}`)?.split('\n') ?? [];
  const events = unlessRefused(() => readEvents(lines, 'The mirror').events);
  if (!events) return undefined;
  const [shorter, longer] =
    events.length < archived.length ? [events, archived] : [archived, events];
  return isDeepStrictEqual(shorter, longer.slice(0, shorter.length)) ? longer : undefined;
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
