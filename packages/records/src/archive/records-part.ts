import path from 'node:path';
import type { Counts } from '@repohub/core';
import { HubError, jsonBytes, type Owners, type Project, plural } from '@repohub/core';
import {
  type ArchiveContext,
  type ArchivePart,
  damaged,
  type RestoreContext,
  readJsonLines,
  writeJsonLines,
} from '@repohub/core/archive';
import type { Database } from '@repohub/core/database';
import * as z from 'zod';
import { hashOf, MAX_CITED_BYTES } from '../anchors/anchor.ts';
import { arrivalOf } from '../exchange/arrival.ts';
import { memosPart } from '../exchange/memo-files.ts';
import { contentOf, headsIn, mergeHead } from '../exchange/merge.ts';
import { MAX_PAYLOAD_BYTES } from '../input-rules.ts';
import {
  RECORD_KINDS,
  type RecordData,
  SOURCES,
  type StoredRecord,
  VALIDITIES,
} from '../record.ts';
import { RecordStore, type ReportImport } from '../store/record-store.ts';
import { countRecords, keysOf, listRecords } from '../store/selections.ts';
import { anchorSchema, idField, lineageSchema, storedTime } from './stored-fields.ts';

export const RECORDS_FILE = 'records.jsonl';
const CITED_FILE = 'cited.jsonl';

const citedSchema = z.strictObject({ base64: z.string().max(MAX_CITED_BYTES * 2) });

/** The repository's memos and the worktree's other records, with every revision and cited text. */
export const recordsPart: ArchivePart = {
  name: 'records',
  export: exportRecords,
  restore,
  sync: memosPart,
};

/** One line of `records.jsonl`: a revision, with its record's header. */
const revisionLineSchema = z.strictObject({
  id: idField,
  kind: z.enum(RECORD_KINDS),
  schemaVersion: z.string().max(128),
  source: z.enum(SOURCES),
  writerClass: z.string().max(128),
  createdAt: storedTime,
  revision: z.int().min(1),
  updatedAt: storedTime,
  validity: z.enum(VALIDITIES),
  supersedes: idField.nullable(),
  payload: z
    .record(z.string(), z.unknown())
    .refine(
      (payload) => jsonBytes(payload) <= MAX_PAYLOAD_BYTES,
      `must have at most ${MAX_PAYLOAD_BYTES} bytes`,
    ),
  evidenceRefs: z.array(z.string().max(1024)).max(1024),
  anchors: z.array(anchorSchema).max(32),
  lineage: lineageSchema.optional(),
  report: z
    .strictObject({
      identity: z.string().max(256),
      fileHashes: z.record(z.string(), z.string()).nullable(),
    })
    .optional(),
});

type Revision = z.output<typeof revisionLineSchema>;
export type RevisionLine = z.input<typeof revisionLineSchema>;

async function exportRecords({ database, project, folder }: ArchiveContext): Promise<Counts> {
  const store = new RecordStore(database);
  const keys = keysOf(store, project);
  const citedHashes = new Set<string>();
  let revisions = 0;

  function* lines(): Generator<RevisionLine> {
    for (const key of keys) {
      for (let number = 1, latest = 1; number <= latest; number++, revisions++) {
        const record = store.read(key, number);
        latest = record.latestRevision;
        for (const { textHash } of record.anchors) if (textHash) citedHashes.add(textHash);
        const hasReport = record.kind === 'verification' && number === 1;
        yield lineOf(record, hasReport ? store.imports.of(key) : undefined);
      }
    }
  }
  function* citedLines(): Generator<z.input<typeof citedSchema>> {
    for (const hash of citedHashes) {
      yield { base64: Buffer.from(store.citedTexts.read(hash) ?? '', 'latin1').toString('base64') };
    }
  }
  writeJsonLines(path.join(folder, RECORDS_FILE), lines());
  writeJsonLines(path.join(folder, CITED_FILE), citedLines());
  return { records: keys.length, revisions };
}

async function restore({ database, project, folder, onMerged }: RestoreContext): Promise<Counts> {
  const store = new RecordStore(database);
  const sharedMemos = countRecords(database, project.repositoryId);
  const present = sharedMemos + countRecords(database, project.id);
  if (present > sharedMemos && !onMerged) throw notEmpty(project, present);

  const counts = { records: 0, revisions: 0 };
  for await (const history of historiesIn(folder, await restoreCitedTexts(store, folder))) {
    const { id, kind, lineage } = history.at(-1) as Revision;
    const local = store.find(project, id);
    // A second worktree's archive repeats the memos that the first has brought.
    if (!onMerged && kind === 'memo' && sharedMemos > 0) {
      if ((local?.revision ?? 0) >= history.length) continue;
      throw notEmpty(project, present);
    }
    // What this hub has seen of a run or a report is not for an archive to change.
    const isWritten = kind === 'memo' || kind === 'checkpoint';
    if (local && (!isWritten || local.kind !== kind)) continue;

    const record = local
      ? headsIn(history).reduce<StoredRecord | undefined>(
          (last, head) => mergeHead(store, project, head) ?? last,
          undefined,
        )
      : add(store, project, history);
    if (!record) continue;
    counts.records++;
    counts.revisions += record.revision - (local?.revision ?? 0);
    if (isWritten) onMerged?.(arrivalOf(store, project, record, lineage?.author));
  }
  if (!onMerged && sharedMemos > 0 && counts.records === 0) throw notEmpty(project, present);
  return counts;
}

/** Each record's revisions, in order. */
async function* historiesIn(folder: string, citedHashes: Set<string>): AsyncGenerator<Revision[]> {
  const ids = new Set<string>();
  let history: Revision[] = [];
  for await (const [line, place] of readJsonLines(
    path.join(folder, RECORDS_FILE),
    revisionLineSchema,
  )) {
    if (line.anchors.some(({ textHash }) => textHash && !citedHashes.has(textHash))) {
      throw damaged(`${place} cites a text that ${CITED_FILE} lacks`);
    }
    if (line.lineage?.rivals?.some((rival) => rival >= line.revision)) {
      throw damaged(`${place} conflicts with a revision that comes after it`);
    }
    // This hub did not see it happen.
    if (line.source === 'observed') line.source = 'imported';

    if (line.revision === 1) {
      if (ids.has(line.id)) throw damaged(`${line.id} is there twice`);
      ids.add(line.id);
      if (history.length > 0) yield history;
      history = [];
    } else if (history[0]?.id !== line.id || history.length + 1 !== line.revision) {
      throw damaged(`${line.id} has a gap before its revision ${line.revision}`);
    }
    history.push({ ...line, kind: history[0]?.kind ?? line.kind });
  }
  if (history.length > 0) yield history;
}

function add(store: RecordStore, project: Owners, history: Revision[]): StoredRecord {
  const [{ report, ...first }, ...later] = history as [Revision, ...Revision[]];
  let record: StoredRecord = store.insert(project, first);
  const fileHashes = report?.fileHashes ? JSON.stringify(report.fileHashes) : null;
  if (report) store.imports.add(record.key, { identity: report.identity, fileHashes });
  for (const revision of later) record = store.revise(record, contentOf(revision));
  return record;
}

function notEmpty({ alias }: Project, present: number): HubError {
  return new HubError(
    'invalid_transition',
    `${alias} already has ${plural(present, 'record')}, so nothing was restored. ` +
      'Restore into a project that has none, or pass --merge.',
  );
}

async function restoreCitedTexts(store: RecordStore, folder: string): Promise<Set<string>> {
  const hashes = new Set<string>();
  for await (const [{ base64 }] of readJsonLines(path.join(folder, CITED_FILE), citedSchema)) {
    const text = Buffer.from(base64, 'base64').toString('latin1');
    store.citedTexts.add(text);
    hashes.add(hashOf(text));
  }
  return hashes;
}

/** The ids of a project's records that can have files: its runs and their artifacts. */
export function runRecordIds(database: Database, project: Owners): string[] {
  const store = new RecordStore(database);
  return (['run', 'artifact'] as const)
    .flatMap((kind) => listRecords(store, project, { kind }, -1))
    .map(({ key }) => store.read(key).id);
}

function lineOf(record: RecordData, report: ReportImport | undefined): RevisionLine {
  return {
    id: record.id,
    kind: record.kind,
    schemaVersion: record.schemaVersion,
    source: record.source,
    writerClass: record.writerClass,
    createdAt: record.createdAt,
    revision: record.revision,
    updatedAt: record.updatedAt,
    validity: record.validity,
    supersedes: record.supersedes,
    payload: { ...record.payload },
    evidenceRefs: record.evidenceRefs,
    anchors: record.anchors,
    lineage: record.lineage,
    report: report && { ...report, fileHashes: JSON.parse(report.fileHashes ?? 'null') },
  };
}
