import path from 'node:path';
import type { Counts } from '@repohub/core';
import { HubError, jsonBytes, type Owners, type Project, plural } from '@repohub/core';
import {
  type ArchiveContext,
  type ArchivePart,
  damaged,
  readJsonLines,
  writeJsonLines,
} from '@repohub/core/archive';
import type { Database } from '@repohub/core/database';
import * as z from 'zod';
import { hashOf, MAX_CITED_BYTES } from '../anchors/anchor.ts';
import { MAX_PAYLOAD_BYTES, timeField } from '../input-rules.ts';
import {
  RECORD_KINDS,
  type RecordData,
  SOURCES,
  type StoredRecord,
  VALIDITIES,
} from '../record.ts';
import { RecordStore, type ReportImport } from '../store/record-store.ts';
import { countRecords, keysOf, listRecords } from '../store/selections.ts';

export const RECORDS_FILE = 'records.jsonl';
const CITED_FILE = 'cited.jsonl';

const citedSchema = z.strictObject({ base64: z.string().max(MAX_CITED_BYTES * 2) });

/** The repository's memos and the worktree's other records, with every revision and cited text. */
export const recordsPart: ArchivePart = { name: 'records', export: exportRecords, restore };

/** An id can become a folder's name. */
export const idField = z.string().regex(/^\w[\w-]{0,127}$/);

const time = timeField.transform((given) => new Date(given).toISOString());
const count = z.int().min(0);
const checksums = z.array(count).max(64);
const projectPath = z
  .string()
  .max(4096)
  .refine(
    (path) => !path.includes('\0') && path.split('/').every((name) => !/^\.{0,2}$/.test(name)),
    'must be a path inside a project',
  );

const anchorSchema = z.strictObject({
  path: projectPath,
  lines: z
    .strictObject({
      start: count.min(1),
      end: count.min(1),
      above: checksums,
      below: checksums,
      twinAbove: count,
      twinBelow: count,
      copies: count,
      twins: count,
      ordinal: z.int().min(-1),
    })
    .refine(({ start, end }) => start <= end, 'must not end before it starts')
    .optional(),
  symbol: z.string().min(1).max(8192).optional(),
  link: projectPath.optional(),
  fileHash: z.string().max(64),
  textHash: z.string().max(64).optional(),
  origin: z.strictObject({
    worktree: idField,
    commit: z.string().max(64).optional(),
    branch: z.string().max(1024).optional(),
    time: z.number(),
    inode: z.string().max(64),
  }),
});

/** One line of `records.jsonl`: a revision, with its record's header. */
const revisionLineSchema = z.strictObject({
  id: idField,
  kind: z.enum(RECORD_KINDS),
  schemaVersion: z.string().max(128),
  source: z.enum(SOURCES),
  writerClass: z.string().max(128),
  createdAt: time,
  revision: count.min(1),
  updatedAt: time,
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
  report: z
    .strictObject({
      identity: z.string().max(256),
      fileHashes: z.record(z.string(), z.string()).nullable(),
    })
    .optional(),
});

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

async function restore({ database, project, folder }: ArchiveContext): Promise<Counts> {
  const store = new RecordStore(database);
  const sharedMemos = countRecords(database, project.repositoryId);
  const present = sharedMemos + countRecords(database, project.id);
  if (present > sharedMemos) throw notEmpty(project, present);

  const citedHashes = await restoreCitedTexts(store, folder);
  const counts = { records: 0, revisions: 0 };
  let previous: StoredRecord | undefined;
  const lines = readJsonLines(path.join(folder, RECORDS_FILE), revisionLineSchema);
  for await (const [{ report, ...line }, place] of lines) {
    if (line.anchors.some(({ textHash }) => textHash && !citedHashes.has(textHash))) {
      throw damaged(`${place} cites a text that ${CITED_FILE} lacks`);
    }
    // A second worktree's archive repeats the memos that the first has brought.
    if (line.kind === 'memo' && sharedMemos > 0) {
      if ((store.find(project, line.id)?.revision ?? 0) >= line.revision) continue;
      throw notEmpty(project, present);
    }
    // This hub did not see it happen.
    if (line.source === 'observed') line.source = 'imported';

    if (line.revision === 1) {
      if (store.find(project, line.id)) throw damaged(`${line.id} is there twice`);
      previous = store.insert(project, line);
      const fileHashes = report?.fileHashes ? JSON.stringify(report.fileHashes) : null;
      if (report) store.imports.add(previous.key, { identity: report.identity, fileHashes });
      counts.records++;
    } else if (previous?.id === line.id && previous.revision + 1 === line.revision) {
      const { updatedAt, validity, supersedes, payload, evidenceRefs, anchors } = line;
      previous = store.revise(previous, {
        updatedAt,
        validity,
        supersedes,
        payload,
        evidenceRefs,
        anchors,
      });
    } else {
      throw damaged(`${line.id} has a gap before its revision ${line.revision}`);
    }
    counts.revisions++;
  }
  if (sharedMemos > 0 && counts.records === 0) throw notEmpty(project, present);
  return counts;
}

function notEmpty({ alias }: Project, present: number): HubError {
  return new HubError(
    'invalid_transition',
    `${alias} already has ${plural(present, 'record')}, so nothing was restored. ` +
      'Restore into a project that has none.',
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
    report: report && { ...report, fileHashes: JSON.parse(report.fileHashes ?? 'null') },
  };
}
