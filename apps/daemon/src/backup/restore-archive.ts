import { mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Counts } from '@repohub/core';
import { HubError, isInside, type Project, resolveLinks } from '@repohub/core';
import {
  type ArchiveEntry,
  checked,
  DEFAULT_ARCHIVE_BYTES,
  damaged,
  FORMAT,
  MANIFEST,
  manifestSchema,
  readJson,
  VERSION,
} from '@repohub/core/archive';
import { statIfPresent } from '@repohub/core/files';
import type { Arrival } from '@repohub/core/sync';
import { convertRepoPlaneArchive, REPOPLANE_FORMAT } from '@repohub/records/archive';
import * as z from 'zod';
import { type BackupContext, contextFor } from './backup-context.ts';
import type { BackupReply } from './backup-reply.ts';
import { describeArchive, replyFor } from './export-archive.ts';
import { unpack } from './unpack.ts';

export interface RestoreJob {
  project: Project;
  archive: string;
  byteLimit: number | undefined;
  merges: boolean;
}

export interface Restored extends BackupReply {
  /** Run files in a RepoPlane archive that belong to none of its records. */
  unrelated_files: number;
  /** Of a merge: the memos, checkpoints and plans that it brought or changed. */
  merged?: Arrival[];
}

const formatSchema = z.object({ format: z.enum([FORMAT, REPOPLANE_FORMAT]), version: z.int() });

export async function restoreArchive(backup: BackupContext, job: RestoreJob): Promise<Restored> {
  const { scratch, stateDirectory } = backup;
  const archive = resolveLinks(job.archive);
  if (!statIfPresent(archive)?.isFile()) {
    throw new HubError('source_not_found', `${job.archive} is not a file.`);
  }
  // Closing a descriptor of the database file would drop this process's locks on it.
  if (isInside(stateDirectory, archive)) throw damaged('it is in the state directory. Move it out');

  const unpacked = await unpack(archive, scratch, job.byteLimit || DEFAULT_ARCHIVE_BYTES);
  const entries = unpacked.filter((entry) => entry.name !== MANIFEST);
  const manifest = readJson(scratch, MANIFEST);
  const { format, version } = checked(formatSchema, manifest, MANIFEST);
  if (version !== VERSION) throw damaged(`it is of version ${version}. Upgrade repohub`);

  const isOurs = format === FORMAT;
  if (isOurs) checkEntries(backup, checked(manifestSchema, manifest, MANIFEST).entries, entries);
  const unrelated = isOurs ? 0 : convertRepoPlaneArchive(scratch, manifest, entries);

  const file = await describeArchive(archive);
  const merged = job.merges ? [] : undefined;
  const counts = await restoreParts(backup, job.project, merged);
  return { ...replyFor(file, counts), unrelated_files: unrelated, merged };
}

function checkEntries(
  { parts }: BackupContext,
  promised: ArchiveEntry[],
  found: ArchiveEntry[],
): void {
  const unseen = new Map(promised.map((entry) => [entry.name, entry]));
  for (const { name, bytes, sha256 } of found) {
    const expected = unseen.get(name);
    unseen.delete(name);
    if (!expected) throw damaged(`the manifest does not list ${name}`);
    if (expected.bytes !== bytes || expected.sha256 !== sha256) {
      throw damaged(`${name} does not have the size and hash that the manifest gives`);
    }
    if (!parts.some((part) => name.startsWith(`${part.name}/`))) {
      throw damaged(`${name} belongs to nothing that this repohub knows. Upgrade repohub`);
    }
  }
  const [lost] = unseen.keys();
  if (lost !== undefined) throw damaged(`it lacks ${JSON.stringify(lost.slice(0, 200))}`);
}

/** Files go into place before the commit: a crash between the two leaves only spare files. */
async function restoreParts(
  backup: BackupContext,
  project: Project,
  merged: Arrival[] | undefined,
): Promise<Counts> {
  const { $client: client } = backup.database;
  const counts: Counts = {};
  const moves: { from: string; to: string }[] = [];
  const keepFile = (from: string, to: string): void => void moves.push({ from, to });
  const onMerged = merged && ((arrival: Arrival): void => void merged.push(arrival));

  client.exec('BEGIN IMMEDIATE');
  for (const part of backup.parts) {
    Object.assign(
      counts,
      await part.restore({ ...contextFor(backup, part, project), keepFile, onMerged }),
    );
  }

  const placed: string[] = [];
  try {
    for (const { from, to } of moves) {
      mkdirSync(path.dirname(to), { recursive: true, mode: 0o700 });
      renameSync(from, to);
      placed.push(to);
    }
    client.exec('COMMIT');
  } catch (error) {
    for (const file of placed) rmSync(file, { force: true });
    throw error;
  }
  return counts;
}
