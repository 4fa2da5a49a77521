import { createWriteStream, existsSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Counts } from '@repohub/core';
import { HubError, isInside, type Project, resolveLinks, systemCode } from '@repohub/core';
import {
  type ArchiveEntry,
  checkFileCount,
  checkSize,
  DEFAULT_ARCHIVE_BYTES,
  FORMAT,
  hashFile,
  MANIFEST,
  type Manifest,
  VERSION,
} from '@repohub/core/archive';
import { filesAt } from '@repohub/core/contents';
import { statIfPresent } from '@repohub/core/files';
import { ZipFile } from 'yazl';
import { type BackupContext, contextFor } from './backup-context.ts';
import type { BackupReply } from './backup-reply.ts';
import { noteUnfinished, UNFINISHED_ENDING } from './leftovers.ts';

export interface ExportJob {
  project: Project;
  /** All that are served. In their folders agents could read the archive. */
  projects: Project[];
  destination: string;
  byteLimit: number | undefined;
}

type ArchiveFile = Pick<BackupReply, 'archive_name' | 'archive_bytes' | 'sha256'>;

export async function exportArchive(backup: BackupContext, job: ExportJob): Promise<BackupReply> {
  const { project } = job;
  const byteLimit = job.byteLimit || DEFAULT_ARCHIVE_BYTES;
  const folder = checkDestination(job, backup.stateDirectory);

  // One read transaction shows every part the same moment, and holds up no writer.
  const counts: Counts = {};
  const livingIds = job.projects.map(({ id }) => id);
  backup.database.$client.exec('BEGIN');
  for (const part of backup.parts) {
    const context = { ...contextFor(backup, part, project), livingIds, byteLimit };
    Object.assign(counts, await part.export(context));
  }
  backup.database.$client.exec('COMMIT');

  const manifest: Manifest = {
    format: FORMAT,
    version: VERSION,
    created_at: new Date().toISOString(),
    project: project.alias,
    counts,
    secrets_included: false,
    entries: await entriesIn(backup.scratch),
  };
  const file = await writeArchive(backup, manifest, folder, byteLimit);
  return replyFor(await describeArchive(file), counts);
}

export async function describeArchive(archive: string): Promise<ArchiveFile> {
  const sha256 = `sha256:${await hashFile(archive)}`;
  return { archive_name: path.basename(archive), archive_bytes: statSync(archive).size, sha256 };
}

export function replyFor(file: ArchiveFile, counts: Counts): BackupReply {
  const { records = 0, revisions = 0, files = 0, plans = 0 } = counts;
  return { status: 'ok', ...file, records, revisions, files, plans, counts, portable: true };
}

function checkDestination(job: ExportJob, stateDirectory: string): string {
  if (!path.isAbsolute(job.destination)) throw badDestination('it is not an absolute path');
  const folder = resolveLinks(job.destination);
  if (!statIfPresent(folder)?.isDirectory()) throw badDestination('it is no existing folder');
  if (isInside(stateDirectory, folder)) throw badDestination('it is in the state directory');
  if (
    [job.project.root, ...job.projects.map(({ root }) => root)].some((root) =>
      isInside(root, folder),
    )
  ) {
    throw badDestination('it is inside a project');
  }
  return folder;
}

function badDestination(cause: string): HubError {
  const message = `destination cannot be used: ${cause}. Name a folder outside the projects and the state directory.`;
  return new HubError('backup_destination_invalid', message);
}

async function entriesIn(scratch: string): Promise<ArchiveEntry[]> {
  const names = filesAt(scratch, '', Number.POSITIVE_INFINITY).sort();
  checkFileCount(names.length);
  const entries: ArchiveEntry[] = [];
  for (const name of names) {
    const file = path.join(scratch, name);
    entries.push({ name, bytes: statSync(file).size, sha256: await hashFile(file) });
  }
  return entries;
}

/** The archive gets its name only once it is whole and on the disk. */
async function writeArchive(
  { scratch, stateDirectory }: BackupContext,
  manifest: Manifest,
  folder: string,
  byteLimit: number,
): Promise<string> {
  const manifestBytes = Buffer.from(JSON.stringify(manifest, null, 2));
  const unpacked = manifest.entries.reduce((sum, entry) => sum + entry.bytes, manifestBytes.length);
  checkSize(unpacked, byteLimit);

  const stem = `${FORMAT}-${manifest.created_at.replace(/[-:]|\.\d+/g, '')}`;
  const unfinished = path.join(folder, `.${stem}-${process.pid}${UNFINISHED_ENDING}`);
  noteUnfinished(stateDirectory, unfinished);
  try {
    const zip = new ZipFile();
    const packed = zip.outputStream as Readable;
    zip.on('error', (error: Error) => packed.destroy(error));
    zip.addBuffer(manifestBytes, MANIFEST, { mode: 0o100600 });
    for (const { name } of manifest.entries) zip.addFile(path.join(scratch, name), name);
    zip.end();
    await pipeline(
      packed,
      createWriteStream(unfinished, { flags: 'wx', mode: 0o600, flush: true }),
    );
    checkSize(statSync(unfinished).size, byteLimit);

    let file = path.join(folder, `${stem}.zip`);
    for (let number = 2; existsSync(file); number++)
      file = path.join(folder, `${stem}-${number}.zip`);
    renameSync(unfinished, file);
    return file;
  } catch (error) {
    if (error instanceof HubError || !systemCode(error)) throw error;
    throw badDestination(`it cannot be written to (${systemCode(error)})`);
  }
}
