/** Reads both sides of the files that may differ from a baseline. */

import { createHash } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { type ChangedFile, checkDeadline, digestOf, isTestPath } from '@repohub/core';
import { isPlainPath, linkStatIfPresent, Pacer } from '@repohub/core/files';
import { type Blob, type Checkout, Commits } from '@repohub/core/git';
import { applyPatch, structuredPatch } from 'diff';
import { answered, type Baseline, type Version } from './baseline.ts';
import { mayBeSetUp } from './weakenings/index.ts';

const MAX_FILES = 5000;
const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_TOTAL_BYTES = 96 * 1024 * 1024;
const MAX_PATCH_LINES = 2000;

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
  const contents = answered(await commits.contentsOf(blobs), checkout);
  const byId = new Map(blobs.map(({ id }, at) => [id, contents[at] as Buffer]));
  const textOf = ({ id }: Blob): string =>
    byId.has(id) ? decoded(byId.get(id) as Buffer) : `\0${id}`;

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
  const stats = isPlainPath(root, `${path}/..`) ? linkStatIfPresent(file) : undefined;
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) {
    // Git keeps a link as the text of its target.
    const target = readlinkSync(file);
    return target === before ? before : `\0${digestOf(target)}`;
  }
  if (stats.isFile() && stats.size <= MAX_FILE_BYTES) return decoded(readFileSync(file));
  return `\0${digestOf(stats.size, stats.mtimeMs)}`;
}

function decoded(bytes: Buffer): string {
  if (bytes.includes(0)) return `\0${createHash('sha256').update(bytes).digest('hex')}`;
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}
