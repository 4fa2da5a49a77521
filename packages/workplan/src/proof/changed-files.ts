/** Reads both sides of the files that may differ from a baseline. */

import { createHash } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { type ChangedFile, checkDeadline, digestOf, isTestPath } from '@repohub/core';
import { isPlainPath, linkStatIfPresent, Pacer, StampCache } from '@repohub/core/files';
import { type Blob, type Checkout, Commits } from '@repohub/core/git';
import { applyPatch, structuredPatch } from 'diff';
import { LRUCache } from 'lru-cache';
import { answered, type Baseline, type Version } from './baseline.ts';
import { mayBeSetUp } from './weakenings/index.ts';

const MAX_FILES = 5000;
const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_TOTAL_BYTES = 96 * 1024 * 1024;
const MAX_PATCH_LINES = 2000;
const MAX_SHARED_LENGTH = 16 * 1024 * 1024;

// The plans of a repository mostly change the same files, and so they share one copy of each text.
const blobTexts = new LRUCache<string, string>({
  maxSize: MAX_SHARED_LENGTH,
  sizeCalculation: sizeOf,
});
const fileTexts = new StampCache<string>(MAX_SHARED_LENGTH, sizeOf);

export interface ChangedFiles {
  files: ChangedFile[];
  /** Those past the limits. Git says that they differ, and they were not looked into. */
  unread: string[];
}

export interface BaseTexts extends Pick<ChangedFiles, 'unread'> {
  files: Pick<ChangedFile, 'path' | 'before'>[];
}

export async function readBaseTexts(
  checkout: Checkout,
  { head, versions }: Baseline,
  candidates: string[],
): Promise<BaseTexts> {
  const commits = new Commits(checkout);
  const inHead = answered(
    await commits.blobsAt(candidates.map((path) => ({ commit: head, path }))),
    checkout,
  );
  const all = candidates
    .map((path, at) => ({ path, version: versions.get(path) ?? { blob: inHead[at], patches: [] } }))
    .sort((left, right) => urgencyOf(right) - urgencyOf(left));
  let bytes = 0;
  const fitting = all.slice(0, MAX_FILES).filter(({ path, version }) => {
    const sizes = [
      ...blobsOf(version).map(({ size }) => size),
      linkStatIfPresent(`${checkout.root}/${path}`)?.size ?? 0,
    ];
    for (const size of sizes) bytes += size <= MAX_FILE_BYTES ? size : 0;
    return bytes <= MAX_TOTAL_BYTES;
  });

  const blobs = fitting
    .flatMap(({ version }) => blobsOf(version))
    .filter(({ size }) => size <= MAX_FILE_BYTES);
  const texts = await textsOf(checkout, blobs);
  const textOf = ({ id }: Blob): string => texts.get(id) ?? `\0${id}`;

  const files: BaseTexts['files'] = [];
  const pacer = new Pacer();
  for (const { path, version } of fitting) {
    const before =
      version.blob &&
      version.patches.reduce(
        (text, [from, to]) => patched(text, textOf(from), textOf(to)),
        textOf(version.blob),
      );
    files.push({ path, before });
    if (pacer.isDue()) await pacer.rest();
  }
  files.sort((left, right) => (left.path < right.path ? -1 : 1));
  return { files, unread: all.slice(fitting.length).map(({ path }) => path) };
}

/** By each blob's id. */
async function textsOf(
  checkout: Checkout,
  blobs: Blob[],
): Promise<Map<string, string | undefined>> {
  const texts = new Map(blobs.map(({ id }) => [id, blobTexts.get(id)]));
  const unknown = blobs.filter(({ id }) => texts.get(id) === undefined);
  const contents = answered(await new Commits(checkout).contentsOf(unknown), checkout);
  const pacer = new Pacer();
  for (const [at, { id }] of unknown.entries()) {
    const text = decoded(contents[at] as Buffer);
    texts.set(id, text);
    blobTexts.set(id, text);
    if (pacer.isDue()) await pacer.rest();
  }
  return texts;
}

export async function compareWithPresent(
  root: string,
  base: BaseTexts,
  deadline: number,
): Promise<ChangedFiles> {
  const files: ChangedFile[] = [];
  const pacer = new Pacer();
  for (const { path, before } of base.files) {
    const after = presentText(root, path, before);
    if (before !== after) files.push({ path, before, after });
    if (pacer.isDue()) await pacer.rest();
    checkDeadline(deadline);
  }
  return { files, unread: base.unread };
}

/** If not all can be read, the base's tests and all set-up come first. */
function urgencyOf({ path, version }: { path: string; version: Version }): number {
  return (mayBeSetUp(path) ? 4 : 0) + (version.blob ? 2 : 0) + (isTestPath(path) ? 1 : 0);
}

function blobsOf({ blob, patches }: Version): Blob[] {
  return blob ? [blob, ...patches.flat()] : [];
}

/** Where a patch does not apply, the text stays, and so the difference counts as the plan's. */
function patched(text: string, from: string, to: string): string {
  const patch = structuredPatch('', '', from, to, '', '', {
    context: 1,
    maxEditLength: MAX_PATCH_LINES,
  });
  return (patch && applyPatch(text, patch)) || text;
}

export function presentText(root: string, path: string, before?: string): string | undefined {
  const file = `${root}/${path}`;
  const readAt = Date.now();
  const stats = isPlainPath(root, `${path}/..`) ? linkStatIfPresent(file) : undefined;
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) {
    // Git keeps a link as the text of its target.
    const target = readlinkSync(file);
    return target === before ? before : `\0${digestOf(target)}`;
  }
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES)
    return `\0${digestOf(stats.size, stats.mtimeMs)}`;
  const text = fileTexts.get(file, stats) ?? decoded(readFileSync(file));
  fileTexts.set(file, stats, readAt, text);
  return text;
}

/** An entry costs some memory, however short its text is. */
function sizeOf(text: string): number {
  return text.length + 256;
}

function decoded(bytes: Buffer): string {
  if (bytes.includes(0)) return `\0${createHash('sha256').update(bytes).digest('hex')}`;
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}
