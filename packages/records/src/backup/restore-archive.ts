import { mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { HubError, isInside, type Project, resolveLinks } from '@repohub/core';
import type { ArchiveCounts } from '@repohub/core/archive';
import { statIfPresent } from '@repohub/core/files';
import * as z from 'zod';
import type { BackupReply } from '../rendering/index.ts';
import {
  checked,
  DEFAULT_ARCHIVE_BYTES,
  damaged,
  type Entry,
  FORMAT,
  MANIFEST,
  manifestSchema,
  readJson,
  VERSION,
} from './archive-format.ts';
import { replyFor } from './export-archive.ts';
import { convertRepoPlaneArchive, REPOPLANE_FORMAT } from './repoplane-archive.ts';
import { unpack } from './unpack.ts';
import { contextFor, type Workshop } from './workshop.ts';

export interface RestoreJob {
  project: Project;
  archive: string;
  byteLimit: number | undefined;
}

export interface Restored extends BackupReply {
  /** Run files in a RepoPlane archive that belong to none of its records. */
  unrelated_files: number;
}

const formatSchema = z.object({ format: z.enum([FORMAT, REPOPLANE_FORMAT]), version: z.int() });

export async function restoreArchive(workshop: Workshop, job: RestoreJob): Promise<Restored> {
  const { scratch, stateDirectory } = workshop;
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
  if (isOurs) checkEntries(workshop, checked(manifestSchema, manifest, MANIFEST).entries, entries);
  const unrelated = isOurs ? 0 : convertRepoPlaneArchive(scratch, manifest, entries);

  const reply = await replyFor(archive, {});
  return { ...reply, ...(await restoreParts(workshop, job.project)), unrelated_files: unrelated };
}

function checkEntries({ parts }: Workshop, promised: Entry[], found: Entry[]): void {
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
async function restoreParts(workshop: Workshop, project: Project): Promise<ArchiveCounts> {
  const { $client: client } = workshop.database;
  const counts: ArchiveCounts = {};
  const moves: { from: string; to: string }[] = [];
  const keepFile = (from: string, to: string): void => void moves.push({ from, to });

  client.exec('BEGIN IMMEDIATE');
  for (const part of workshop.parts) {
    Object.assign(counts, await part.restore({ ...contextFor(workshop, part, project), keepFile }));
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
