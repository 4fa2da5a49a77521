/** One line of `records.jsonl`: a revision, with its record's header. */
import { jsonBytes } from '@repohub/core';
import * as z from 'zod';
import { timeField } from '../input-rules.ts';
import { RECORD_KINDS, type RecordData, SOURCES, VALIDITIES } from '../record.ts';
import type { ReportImport } from '../store/record-store.ts';
import { MAX_PAYLOAD_BYTES } from '../writing/budgets.ts';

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
    time: z.number(),
    inode: z.string().max(64),
  }),
});

export const revisionLineSchema = z.strictObject({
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

export function lineOf(record: RecordData, report: ReportImport | undefined): RevisionLine {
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
