import { createHash, randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkDeadline, HubError, systemCode } from '@repohub/core';
import { openForReading } from '@repohub/core/contents';
import { isSettled } from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import { PLAIN_DIFFS } from '../history/log-parser.ts';
import type { DataJob, DataSource } from './data-job.ts';

const MAX_BLOB_BYTES = 1024 * 1024 * 1024;
const CLOCK_TICK_MS = 30;
const HASHED_AT_ONCE = 1024 * 1024;

export function hashOpenFile(descriptor: number, deadline: number): string {
  const hash = createHash('sha256');
  const chunk = Buffer.allocUnsafe(HASHED_AT_ONCE);
  for (let position = 0; ; ) {
    checkDeadline(deadline);
    const length = readSync(descriptor, chunk, 0, chunk.length, position);
    if (length === 0) return hash.digest('hex');
    hash.update(chunk.subarray(0, length));
    position += length;
  }
}

/** Gives a descriptor, which the caller closes. */
export async function openSource(job: DataJob): Promise<number> {
  const { source } = job;
  if (source.kind === 'file') return openFile(source, job);
  if (source.kind === 'git') return copyFromGit(source, job);
  const descriptor = openScratchFile();
  try {
    writeFileSync(descriptor, source.bytes);
    return descriptor;
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
}

/** An unlinked file is read like any other, and leaves nothing behind. */
function openScratchFile(): number {
  const scratch = path.join(tmpdir(), `repohub-${randomUUID()}`);
  const descriptor = openSync(scratch, 'wx+', 0o600);
  unlinkSync(scratch);
  return descriptor;
}

async function openFile(
  { file, sha256 }: Extract<DataSource, { kind: 'file' }>,
  { name, deadline }: DataJob,
): Promise<number> {
  let descriptor: number | undefined;
  try {
    descriptor = openForReading(file);
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new HubError('invalid_argument', `${name} is not a file.`);
    // Later pages are checked by the stamp, so wait until any further write must change it.
    if (!isSettled(stats, Date.now())) await sleep(CLOCK_TICK_MS);
    if (sha256 && hashOpenFile(descriptor, deadline) !== sha256) {
      throw new HubError(
        'source_changed',
        `${name} no longer has that hash. Pass path to read it as it is.`,
      );
    }
    return descriptor;
  } catch (error) {
    if (descriptor !== undefined) closeSync(descriptor);
    if (error instanceof HubError || !systemCode(error)) throw error;
    throw new HubError('source_not_found', `${name} cannot be read (${systemCode(error)}).`);
  }
}

async function copyFromGit(
  { root, offLimits, commit: given, path: file }: Extract<DataSource, { kind: 'git' }>,
  { name, deadline }: DataJob,
): Promise<number> {
  const checkout = new Checkout(root, deadline);
  const commit = await checkout.commitOf(given);
  if (!commit)
    throw new HubError(
      'source_not_found',
      `${name} names no commit that Git finds in this project. ${checkout.problem ?? ''}`.trim(),
    );
  const blob = `${commit}:./${file}`;
  const size = file === undefined ? 0 : await checkout.blobSize(blob);
  if (size === undefined)
    throw new HubError('source_not_found', `${name} names no file of that commit.`);
  if (size > MAX_BLOB_BYTES)
    throw new HubError('limit_exceeded', `${name} has ${size} bytes; the limit is 1 GiB.`);

  const descriptor = openScratchFile();
  const show = ['log', '--max-count=1', '--pretty=fuller', '--patch', ...PLAIN_DIFFS, commit, '--'];
  const failure = await checkout.stream(
    file === undefined ? show : ['cat-file', 'blob', blob],
    descriptor,
    file === undefined ? offLimits : undefined,
  );
  if (!failure) return descriptor;
  closeSync(descriptor);
  checkDeadline(deadline);
  throw new HubError('source_not_found', `Git cannot read ${name}. ${failure}`);
}
