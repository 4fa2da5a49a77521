/** Records of what the hub itself saw: runs, their artifacts and their preflight. */

import type { Owners } from '@repohub/core';
import type { Database } from '@repohub/core/database';
import { and, eq, ne, or, sql } from 'drizzle-orm';
import { RecordStore } from './store/record-store.ts';
import { records, revisions } from './store/schema.ts';
import { listRecords } from './store/selections.ts';
import { checkPayloadSize } from './writing/budgets.ts';

const SCHEMA_VERSIONS = {
  run: 'run-receipt.v3',
  artifact: 'artifact-record.v1',
  environment: 'environment-record.v1',
} as const;
const OBSERVATION_ID = /\b(?:run|artifact)_[0-9a-f]{32}\b/g;

export interface Observation {
  id: string;
  kind: keyof typeof SCHEMA_VERSIONS;
  payload: object;
  /** Those of the first revision stay. */
  evidenceRefs?: string[];
}

export interface KeptObservation {
  projectId: string;
  payload: Record<string, unknown>;
}

/** Creates each record, or gives it its next revision. Call it in a transaction. */
export function keepObservations(
  store: RecordStore,
  owners: Owners,
  observations: Observation[],
): void {
  const now = new Date().toISOString();
  for (const { id, kind, payload, evidenceRefs = [] } of observations) {
    checkPayloadSize(payload);
    const earlier = store.find(owners, id);
    if (earlier) {
      store.revise(earlier, { payload });
      continue;
    }
    store.insert(owners, {
      id,
      kind,
      schemaVersion: SCHEMA_VERSIONS[kind],
      source: 'observed',
      writerClass: 'server',
      createdAt: now,
      updatedAt: now,
      revision: 1,
      validity: 'current',
      supersedes: null,
      payload,
      evidenceRefs,
      anchors: [],
    });
  }
}

/** From the first of the projects that has it. */
export function readObservation(
  store: RecordStore,
  among: Owners[],
  id: string,
): KeptObservation | undefined {
  for (const owners of among) {
    const record = store.find(owners, id);
    if (record && record.kind in SCHEMA_VERSIONS) {
      return { projectId: owners.id, payload: { ...record.payload } };
    }
  }
  return undefined;
}

/** The ids of the runs and artifacts that current memos, checkpoints and reports mention. */
export function citedObservations(store: RecordStore): string[] {
  const text = sql<string>`${revisions.evidenceRefs} || ${revisions.payload}`;
  const isLatest = and(eq(revisions.record, records.key), eq(revisions.revision, records.revision));
  const rows = store.database
    .select({ text })
    .from(records)
    .innerJoin(revisions, isLatest)
    .where(
      and(
        ne(records.writerClass, 'server'),
        ne(records.validity, 'superseded'),
        or(sql`instr(${text}, 'run_')`, sql`instr(${text}, 'artifact_')`),
      ),
    )
    .all();
  return [...new Set(rows.flatMap((row) => row.text.match(OBSERVATION_ID) ?? []))];
}

/** The ids of a project's records that can have files: its runs and their artifacts. */
export function runRecordIds(database: Database, project: Owners): string[] {
  const store = new RecordStore(database);
  return (['run', 'artifact'] as const)
    .flatMap((kind) => listRecords(store, project, { kind }, -1))
    .map(({ key }) => store.read(key).id);
}
