import path from 'node:path';
import { HubError, type Project, plural } from '@repohub/core';
import type { ArchiveContext, ArchivePart, Counts } from '@repohub/core/archive';
import { damaged, readJsonLines, writeJsonLines } from '@repohub/core/archive';
import * as z from 'zod';
import { hashOf, MAX_CITED_BYTES } from '../anchors/anchor.ts';
import type { StoredRecord } from '../record.ts';
import { RecordStore } from '../store/record-store.ts';
import { countRecords, keysOf } from '../store/selections.ts';
import { lineOf, type RevisionLine, revisionLineSchema } from './revision-line.ts';

export const RECORDS_FILE = 'records.jsonl';
const CITED_FILE = 'cited.jsonl';

const citedSchema = z.strictObject({ base64: z.string().max(MAX_CITED_BYTES * 2) });

/** The repository's memos and the worktree's other records, with every revision and cited text. */
export const recordsPart: ArchivePart = { name: 'records', export: exportRecords, restore };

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
