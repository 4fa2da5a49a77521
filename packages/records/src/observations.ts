/** Records of what the hub itself saw: runs, their artifacts and their preflight. */

import type { Owners, Project } from '@repohub/core';
import { and, eq, ne, or, sql } from 'drizzle-orm';
import { checkPayloadSize } from './input-rules.ts';
import { RecordCall, type RecordResources } from './record-call.ts';
import { records, revisions } from './store/schema.ts';
import { readRecords } from './store/selections.ts';

const SCHEMA_VERSIONS = {
  run: 'run-receipt.v3',
  artifact: 'artifact-record.v1',
  environment: 'environment-record.v1',
} as const;
const OBSERVATION_ID = /\b(?:run|artifact)_[0-9a-f]{32}\b/g;
const MAX_REPORTS = 1000;

type ReportQuery = Record<'checkId' | 'capabilityId' | 'configuration', string>;

interface Observation {
  id: string;
  kind: keyof typeof SCHEMA_VERSIONS;
  payload: object;
  /** Those of the first revision stay. */
  evidenceRefs?: string[];
}

/** What the runner needs of records. */
export class ObservationKeeper {
  constructor(private readonly resources: RecordResources) {}

  /** Creates each record, or gives it its next revision. Call it in a transaction. */
  keep(project: Owners, observations: Observation[]): void {
    const { store } = this.resources;
    const now = new Date().toISOString();
    for (const { id, kind, payload, evidenceRefs = [] } of observations) {
      checkPayloadSize(payload);
      const earlier = store.find(project, id);
      if (earlier) {
        store.revise(earlier, { payload });
        continue;
      }
      store.insert(project, {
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
  read(
    among: Owners[],
    id: string,
  ): { projectId: string; payload: Record<string, unknown> } | undefined {
    for (const owners of among) {
      const record = this.resources.store.find(owners, id);
      if (record && record.kind in SCHEMA_VERSIONS) {
        return { projectId: owners.id, payload: { ...record.payload } };
      }
    }
    return undefined;
  }

  /** The ids of the runs and artifacts that current memos, checkpoints and reports mention. */
  citedIds(): string[] {
    const text = sql<string>`${revisions.evidenceRefs} || ${revisions.payload}`;
    const isLatest = and(
      eq(revisions.record, records.key),
      eq(revisions.revision, records.revision),
    );
    const rows = this.resources.store.database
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

  /** The hash of the last report imported for a checklist, if it passed and still speaks for the files. */
  async passedReport(
    { checkId, capabilityId, configuration }: ReportQuery,
    project: Project,
    deadline: number,
  ): Promise<string | undefined> {
    const { store, reports } = new RecordCall(this.resources, project, deadline);
    const filter = { kind: 'verification', configuration } as const;
    for (const record of readRecords(store, project, filter, MAX_REPORTS)) {
      const { fields } = record;
      if (fields.check_id !== checkId || fields.capability !== capabilityId) continue;
      if (fields.outcome !== 'passed') return undefined;
      const { validity } = await reports.judge(record, false);
      return validity === 'current' ? fields.report_hash : undefined;
    }
    return undefined;
  }
}
