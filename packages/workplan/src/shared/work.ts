/** What a task changed, in a form by which that is known again in another worktree. */
import { createHash } from 'node:crypto';
import { type ChangedFile, sha256Hex } from '@repohub/core';
import type { Commits } from '@repohub/core/git';
import type { Change } from '../proof/change.ts';
import { isSource } from '../proof/evidence-views.ts';
import type { Work, WorkFile } from '../rules/events.ts';
import type { Plan } from '../rules/plan.ts';

const MAX_FILES = 200;
const MAX_MARKED_LINES = 6;
/** A shorter line, such as a lone brace, stands everywhere. */
const MIN_LINE_LENGTH = 4;
const ID_LENGTH = 12;
const LINE_HASH_LENGTH = 8;
const SHA256_ID_LENGTH = 64;

/** The start of the id that Git gives this text, in the repository that has this commit. */
export function versionId(text: string | undefined, commit: string): string | undefined {
  if (text === undefined) return undefined;
  const hash = createHash(commit.length === SHA256_ID_LENGTH ? 'sha256' : 'sha1');
  return shortId(
    hash
      .update(`blob ${Buffer.byteLength(text)}\0`)
      .update(text)
      .digest('hex'),
  );
}

/** Undefined for a deletion. */
export function shortId(id: string): string | undefined {
  return /^0+$/.test(id) ? undefined : id.slice(0, ID_LENGTH);
}

export function versionKey(path: string, id: string | undefined): string {
  return `${id} ${path}`;
}

export function lineHashesOf(text: string | undefined): Set<string> {
  return new Set([...linesOf(text)].map(hashOfLine));
}

/** The files that completed tasks have recorded, by the key of the version that each left. */
export function recordedVersions({ tasks }: Plan): Map<string, WorkFile> {
  const files = tasks.flatMap(({ completion }) => completion?.work?.files ?? []);
  return new Map(files.map((file) => [versionKey(file.path, file.after), file]));
}

export function keyOfChanged({ path, after }: ChangedFile, { head }: Change): string {
  return versionKey(path, versionId(after, head));
}

export async function workOf(change: Change, plan: Plan, commits: Commits): Promise<Work> {
  const { head, isCommitted } = change;
  const recorded = recordedVersions(plan);
  const keys = change.files.map((file) => keyOfChanged(file, change));
  // What is binary or very large has no text to be known by.
  const changed = change.files
    .filter(({ after }, at) => !recorded.has(keys[at] as string) && !after?.startsWith('\0'))
    .sort((left, right) => Number(isSource(right.path)) - Number(isSource(left.path)))
    .slice(0, MAX_FILES);
  const [branch, inHead = []] = await Promise.all([
    commits.branch(),
    commits.blobsAt(changed.map(({ path }) => ({ commit: head, path }))),
  ]);
  const files = changed.map(({ path, before, after }, at): WorkFile => {
    const added = marksOf(after, before);
    const isScratch = before === undefined && !inHead[at] && !isSource(path);
    return {
      path,
      before: versionId(before, head),
      after: versionId(after, head),
      added,
      removed: added ? undefined : marksOf(before, after),
      isOptional: isScratch || undefined,
    };
  });
  const inherited = keys.filter((key) => recorded.has(key)).slice(0, MAX_FILES);
  return { branch, isCommitted, files, inherited };
}

/** The hashes of the longest lines that only the first text has. */
function marksOf(text: string | undefined, other: string | undefined): string[] | undefined {
  const shared = linesOf(other);
  const own = [...linesOf(text)].filter((line) => !shared.has(line));
  const longest = own.sort((left, right) => right.length - left.length).slice(0, MAX_MARKED_LINES);
  return longest.length > 0 ? longest.map(hashOfLine) : undefined;
}

function linesOf(text = ''): Set<string> {
  const lines = text.split('\n').map((line) => line.trim());
  return new Set(lines.filter((line) => line.length >= MIN_LINE_LENGTH));
}

function hashOfLine(line: string): string {
  return sha256Hex(line).slice(0, LINE_HASH_LENGTH);
}
