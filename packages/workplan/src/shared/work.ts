/** What a task changed, in a form by which that is known again in another worktree. */
import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { ChangedFile } from '@repohub/core';
import { type Checkout, Commits } from '@repohub/core/git';
import type { Change } from '../proof/change.ts';
import { isSource } from '../proof/evidence-views.ts';
import type { Claim, Work, WorkFile } from '../rules/events.ts';
import type { Plan } from '../rules/plan.ts';

const MAX_FILES = 200;
const MAX_MARKED_LINES = 6;
/** A shorter line, such as a lone brace, stands everywhere. */
const MIN_LINE_LENGTH = 4;
const ID_LENGTH = 12;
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

/** A file as some worktree has it. */
export interface Version {
  id: string | undefined;
  marks: Set<string>;
}

export function versionOf(text: string | undefined, commit: string): Version {
  const pieces = [...linesOf(text), ...pairsOf(text)];
  return { id: versionId(text, commit), marks: new Set(pieces.map(hashOfPiece)) };
}

/** A merge with other work gives the file another id, and keeps most of the lines. */
export function holds(
  { id, marks }: Version,
  { before, after, added, removed = [] }: WorkFile,
): boolean {
  if (id === after) return true;
  if (id === before || id === undefined || after === undefined) return false;
  if (added) return added.filter((mark) => marks.has(mark)).length * 2 > added.length;
  return removed.every((mark) => !marks.has(mark));
}

/** The files that completed tasks have recorded, by the key of the version that each left. */
export function recordedVersions({ tasks }: Plan): Map<string, WorkFile> {
  const files = tasks.flatMap(({ completion }) => completion?.work?.files ?? []);
  return new Map(files.map((file) => [versionKey(file.path, file.after), file]));
}

export function keyOfChanged({ path, after }: ChangedFile, { head }: Change): string {
  return versionKey(path, versionId(after, head));
}

export async function workOf(
  change: Change,
  plan: Plan,
  claim: Claim,
  checkout: Checkout,
): Promise<Work> {
  const { head, isCommitted } = change;
  const recorded = recordedVersions(plan);
  const keys = change.files.map((file) => keyOfChanged(file, change));
  // What is binary or very large has no text to be known by.
  const changed = change.files
    .filter(({ after }, at) => !recorded.has(keys[at] as string) && !after?.startsWith('\0'))
    .sort((left, right) => Number(isSource(right.path)) - Number(isSource(left.path)))
    .slice(0, MAX_FILES);
  const commits = new Commits(checkout);
  const [replaced, branch, inHead = []] = await Promise.all([
    replacedBy(change, plan, claim, commits),
    checkout.branch(),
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
  return { branch, isCommitted, files, inherited, replaced };
}

/** Earlier work that this worktree has had, and that the change has taken out. */
async function replacedBy(
  { files, head }: Change,
  { tasks }: Plan,
  { worktree, base }: Claim,
  commits: Commits,
): Promise<string[]> {
  const changed = new Map(files.map((file) => [file.path, file]));
  const earlier = tasks.flatMap(({ claim, completion }) =>
    (completion?.work?.files ?? []).flatMap((recorded) => {
      const now = changed.get(recorded.path);
      const isGone =
        now &&
        versionId(now.after, head) !== recorded.after &&
        !holds(versionOf(now.after, head), recorded);
      return isGone ? { recorded, now, wasDoneHere: claim?.worktree.id === worktree.id } : [];
    }),
  );
  if (earlier.length === 0) return [];
  const committed = await commits.versionsSince(base.commit ?? '', head);
  const history = new Set(committed.map(({ path, id }) => versionKey(path, shortId(id))));
  return earlier.flatMap(({ recorded, now, wasDoneHere }) => {
    const key = versionKey(recorded.path, recorded.after);
    return wasDoneHere || history.has(key) || holds(versionOf(now.before, head), recorded)
      ? key
      : [];
  });
}

/** The hashes of the longest lines that only the first text has. If it only repeats lines, pairs of them serve. */
function marksOf(text: string | undefined, other: string | undefined): string[] | undefined {
  for (const piecesOf of [linesOf, pairsOf]) {
    const shared = new Set(piecesOf(other));
    const own = [...new Set(piecesOf(text))].filter((piece) => !shared.has(piece));
    own.sort((left, right) => right.length - left.length);
    if (own.length > 0) return own.slice(0, MAX_MARKED_LINES).map(hashOfPiece);
  }
  return undefined;
}

function linesOf(text = ''): string[] {
  const lines = text.split('\n').map((line) => line.trim());
  return lines.filter((line) => line.length >= MIN_LINE_LENGTH);
}

function pairsOf(text: string | undefined): string[] {
  return linesOf(text).map((line, at, all) => `${all[at - 1]}\n${line}`);
}

function hashOfPiece(piece: string): string {
  return crc32(piece).toString(16).padStart(8, '0');
}
