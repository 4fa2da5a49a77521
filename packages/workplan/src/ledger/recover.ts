/** Brings plans that the database has lost back from their mirrors. */

import path from 'node:path';
import { HubError, parsedOrUndefined, unlessRefused } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { EVENTS_FILE, STATE_FILE } from '../mirrors/mirror-files.ts';
import type { Plan } from '../rules/plan.ts';
import type { Ledger } from './ledger.ts';
import { mirroredIds } from './mirrored-ids.ts';
import { corrupt, readEvents, refuseNewer } from './read-events.ts';

const MAX_FILE_BYTES = 256 * 1024 * 1024;

export interface Recovered {
  planID: string;
  /** `repaired`: its torn last line was left out, and the original kept. */
  outcome: 'recovered' | 'repaired' | 'present' | 'failed';
  revision?: number;
  code?: string;
  message?: string;
}

export async function recoverPlans(ledger: Ledger, only: string | undefined): Promise<Recovered[]> {
  const { folder } = ledger.mirrors;
  const names = mirroredIds(folder);
  if (only !== undefined && !names.includes(only)) {
    throw new HubError('PLAN_NOT_FOUND', `${folder} has no plan ${JSON.stringify(only)}.`);
  }
  const outcomes: Recovered[] = [];
  for (const planID of only ? [only] : names.sort()) {
    try {
      const recovered = await ledger.transaction(() => recoverPlan(ledger, planID));
      if (recovered.outcome !== 'present') ledger.mirrors.verify(planID);
      outcomes.push(recovered);
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      outcomes.push({ planID, outcome: 'failed', code: error.code, message: error.message });
    }
  }
  return outcomes;
}

function recoverPlan({ store, mirrors }: Ledger, planID: string): Recovered {
  const present = store.find(planID);
  if (present) return { planID, outcome: 'present', revision: present.listing.revision };

  const source = path.join(mirrors.folder, planID, EVENTS_FILE);
  const text = mirrorText(mirrors.folder, `${planID}/${EVENTS_FILE}`);
  if (text === undefined) throw corrupt(source, 'it is missing, too large, or no plain file');
  const lines = text.split('\n');
  // Only an append that was cut short leaves a line with no end.
  const last = lines.at(-1) as string;
  const isTorn = last.trim() !== '' && parsedOrUndefined(last) === undefined;
  const { plan, events } = readEvents(isTorn ? lines.slice(0, -1) : lines, source);
  if (plan.planID !== planID) throw corrupt(source, `it is the ledger of ${plan.planID}`);

  const snapshot = parsedOrUndefined(mirrorText(mirrors.folder, `${planID}/${STATE_FILE}`) ?? '');
  refuseNewer(snapshot, path.join(mirrors.folder, planID, STATE_FILE));
  const reached = Number((snapshot as Partial<Plan> | undefined)?.revision);
  if (reached > plan.revision + Number(isTorn)) {
    throw corrupt(
      source,
      `it ends at revision ${plan.revision}, but ${STATE_FILE} is at ${reached}. Move that away to accept the loss`,
    );
  }

  store.append(plan, events);
  return { planID, outcome: isTorn ? 'repaired' : 'recovered', revision: plan.revision };
}

export function mirrorText(folder: string, name: string): string | undefined {
  return unlessRefused(() =>
    readProjectFile({ root: folder }, name, 'The mirror', MAX_FILE_BYTES).bytes.toString(),
  );
}
