import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import yauzl from 'yauzl';
import { ZipFile } from 'yazl';

export type Entries = Record<string, string>;

export async function readZip(file: string): Promise<Entries> {
  const zip = await yauzl.openPromise(file);
  const entries: Entries = {};
  for await (const entry of zip.eachEntry()) {
    entries[entry.fileName] = await text(await zip.openReadStreamPromise(entry));
  }
  return entries;
}

/** Nothing is compressed, so that a test can alter the bytes. */
export async function writeZip(file: string, entries: Entries, mode = 0o100644): Promise<string> {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(entries)) {
    zip.addBuffer(Buffer.from(content), name, { compress: false, mode });
  }
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(file));
  return file;
}

export function sha256(data: string | Buffer): string {
  return createHash('sha256').update(data).digest('hex');
}

export interface RepoPlaneRecord {
  ID: string;
  Kind: string;
  /** One for each revision. */
  payloads: object[];
  [field: string]: unknown;
}

/** The entries of an archive as RepoPlane writes it, with Go's times and nulls. */
export function repoPlaneEntries(given: RepoPlaneRecord[], files: Entries = {}): Entries {
  const time = '2026-05-01T09:30:00.123456789+09:00';
  const records = given.map(({ payloads, ...fields }) => ({
    SchemaVersion: `${fields.Kind}.v1`,
    ProjectID: 'ws_AAAAAAAAAAAAAAAAAAAAAAAA',
    WorkspaceID: 'ws_AAAAAAAAAAAAAAAAAAAAAAAA',
    Revision: payloads.length,
    Source: 'user_asserted',
    WriterClass: 'intention',
    Validity: 'current',
    CreatedAt: time,
    UpdatedAt: time,
    Payload: payloads.at(-1),
    EvidenceRefs: null,
    Supersedes: '',
    ...fields,
  }));
  const revisions = given.flatMap(({ ID, payloads }) =>
    payloads.map((payload, index) => ({
      record_id: ID,
      revision: index + 1,
      updated_at: time,
      payload,
      evidence_refs: [],
      validity: 'current',
    })),
  );
  const manifest = {
    format: 'repoplane-memory',
    version: 1,
    created_at: time,
    records: records.length,
    revisions: revisions.length,
    imports: 0,
    files: Object.keys(files).length,
    secrets_included: false,
  };
  return {
    'manifest.json': JSON.stringify(manifest),
    'records.json': JSON.stringify({ records, revisions, imports: null }),
    ...files,
  };
}
