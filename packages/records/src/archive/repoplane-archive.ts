/** Rewrites an unpacked RepoPlane archive in our own layout, so that one restore serves both. */

import { linkSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import {
  type ArchiveEntry,
  checked,
  damaged,
  MANIFEST,
  RUN_FILES_PART,
  readJson,
  writeJsonLines,
} from '@repohub/core/archive';
import * as z from 'zod';
import { fieldsOf } from '../payloads.ts';
import { RECORD_KINDS, SOURCES, VALIDITIES } from '../record.ts';
import { RECORDS_FILE, type RevisionLine, recordsPart } from './records-part.ts';
import { idField } from './stored-fields.ts';

export const REPOPLANE_FORMAT = 'repoplane-memory';
const DATA_FILE = 'records.json';
const RUN_FILE = /^files\/runs\/([^/]+)\/([^/]+)$/;
const BLOB = /^files\/artifacts\/blobs\/([0-9a-f]{64})$/;

/** Go writes an empty list as null. */
function listOf<Item extends z.ZodType>(item: Item) {
  return z
    .array(item)
    .nullish()
    .transform((list) => list ?? []);
}

const countsSchema = z.object({
  records: z.int(),
  revisions: z.int(),
  imports: z.int(),
  files: z.int(),
});
const payload = z.record(z.string(), z.unknown());
const dataSchema = z.object({
  records: listOf(
    z.object({
      ID: idField,
      Kind: z.enum(RECORD_KINDS),
      SchemaVersion: z.string(),
      Revision: z.int().min(1),
      Source: z.enum(SOURCES),
      WriterClass: z.string(),
      Validity: z.enum(VALIDITIES),
      CreatedAt: z.string(),
      UpdatedAt: z.string(),
      Payload: payload,
      EvidenceRefs: listOf(z.string()),
      Supersedes: z.string().nullish(),
    }),
  ),
  revisions: listOf(
    z.object({
      record_id: z.string(),
      revision: z.int().min(1),
      updated_at: z.string(),
      payload,
      evidence_refs: listOf(z.string()),
      validity: z.enum(VALIDITIES),
      supersedes: z.string().nullish(),
    }),
  ),
  imports: listOf(z.object({ source_hash: z.string(), record_id: z.string() })),
});

type Data = z.output<typeof dataSchema>;

/** Returns how many run files belong to none of the records. RepoPlane exports all that it has. */
export function convertRepoPlaneArchive(
  folder: string,
  manifest: unknown,
  entries: ArchiveEntry[],
): number {
  const data = checked(dataSchema, readJson(folder, DATA_FILE), DATA_FILE);
  const files = entries.filter((entry) => entry.name !== DATA_FILE);
  checkCounts(manifest, { ...data, files });
  const stray = files.find(({ name }) => !/^files\/(runs|artifacts)\//.test(name));
  if (stray) throw damaged(`${stray.name} is no part of a RepoPlane archive`);

  mkdirSync(path.join(folder, recordsPart.name), { mode: 0o700 });
  writeJsonLines(path.join(folder, recordsPart.name, RECORDS_FILE), revisionLines(data));
  return placeRunFiles(folder, data, files);
}

function checkCounts(manifest: unknown, lists: Record<string, unknown[]>): void {
  const given = (manifest as { counts?: unknown }).counts ?? manifest;
  for (const [name, count] of Object.entries(checked(countsSchema, given, MANIFEST))) {
    const actual = lists[name]?.length;
    if (count !== actual)
      throw damaged(`the manifest counts ${count} ${name}, but it has ${actual}`);
  }
}

function* revisionLines({ records, revisions, imports }: Data): Generator<RevisionLine> {
  const history = new Map(revisions.map((row) => [`${row.record_id} ${row.revision}`, row]));
  const identities = new Map(imports.map((row) => [row.record_id, row.source_hash]));
  for (const record of records) {
    const identity = identities.get(record.ID);
    for (let revision = 1; revision <= record.Revision; revision++) {
      const past = history.get(`${record.ID} ${revision}`);
      if (!past) throw damaged(`${record.ID} lacks its revision ${revision}`);
      const isLatest = revision === record.Revision;
      yield {
        id: record.ID,
        kind: record.Kind,
        schemaVersion: record.SchemaVersion,
        source: record.Source,
        writerClass: record.WriterClass,
        createdAt: record.CreatedAt,
        revision,
        updatedAt: isLatest ? record.UpdatedAt : past.updated_at,
        validity: isLatest ? record.Validity : past.validity,
        supersedes: (isLatest ? record.Supersedes : past.supersedes) || null,
        payload: isLatest ? record.Payload : past.payload,
        evidenceRefs: isLatest ? record.EvidenceRefs : past.evidence_refs,
        anchors: [],
        report: identity && revision === 1 ? { identity, fileHashes: null } : undefined,
      };
    }
  }
  const expected = records.reduce((sum, record) => sum + record.Revision, 0);
  if (revisions.length !== expected) throw damaged('it has revisions that belong to no record');
}

function placeRunFiles(folder: string, { records }: Data, files: ArchiveEntry[]): number {
  const runIds = new Set(records.filter(({ Kind }) => Kind === 'run').map(({ ID }) => ID));
  const artifactsByHash = new Map<string, string[]>();
  for (const { ID, Payload } of records.filter(({ Kind }) => Kind === 'artifact')) {
    const hash = fieldsOf('artifact', Payload).content_hash.replace(/^sha256:/, '');
    const ids = artifactsByHash.get(hash) ?? [];
    artifactsByHash.set(hash, ids);
    ids.push(ID);
  }

  let unrelated = 0;
  for (const { name, sha256 } of files) {
    const blob = BLOB.exec(name)?.[1];
    if (blob && blob !== sha256) throw damaged(`${name} does not have the hash that names it`);
    const runId = RUN_FILE.exec(name)?.[1] ?? '';
    const ids = runIds.has(runId) ? [runId] : (artifactsByHash.get(blob ?? '/') ?? []);
    if (ids.length === 0) unrelated++;
    for (const id of ids) {
      const place = path.join(folder, RUN_FILES_PART, id);
      mkdirSync(place, { recursive: true, mode: 0o700 });
      // A link costs no space, however many records share the blob.
      linkSync(path.join(folder, name), path.join(place, path.basename(name)));
    }
  }
  return unrelated;
}
