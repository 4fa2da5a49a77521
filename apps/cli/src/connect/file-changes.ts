import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import path from 'node:path';
import { HubError, messageOf } from '@repohub/core';
import { createPatch, FILE_HEADERS_ONLY } from 'diff';
import writeFileAtomic from 'write-file-atomic';

/** Claude Code keeps its history in the file that names its servers. */
const MAX_FILE_BYTES = 32 * 1024 * 1024;
const BYTE_ORDER_MARK = '\uFEFF';
const NOTHING = /^\s*(\{\s*\}\s*)?$/;

/** `undefined` stands for a file that does not exist. */
export interface FileChange {
  file: string;
  before: string | undefined;
  after: string | undefined;
}

/** Works out a file's new text without writing it. A file that the edit empties will be deleted. */
export function changeOf(file: string, edit: (text: string) => string): FileChange {
  return inFile(file, () => {
    const before = readText(file);
    const mark = before?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    const text = before?.slice(mark.length) ?? '';
    const edited = edit(text);
    if (edited === text) return { file, before, after: before };
    // Dotfile managers keep settings behind links, which must stay.
    const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
    if (isLink && before === undefined) throw new Error('it is a link that leads nowhere');
    return { file, before, after: NOTHING.test(edited) && !isLink ? undefined : mark + edited };
  });
}

/** Reads a file through a parser, with its name in any failure. */
export function inspect<Value>(file: string, read: (text: string) => Value): Value {
  return inFile(file, () => read((readText(file) ?? '').replace(BYTE_ORDER_MARK, '')));
}

export function applyChange({ file, after }: FileChange): void {
  const folder = path.dirname(file);
  try {
    if (after === undefined) {
      rmSync(file);
      if (readdirSync(folder).length === 0 && path.basename(file) === 'SKILL.md') rmdirSync(folder);
    } else {
      mkdirSync(folder, { recursive: true });
      writeFileAtomic.sync(file, after);
    }
  } catch (error) {
    throw new HubError('storage_failure', `${file} cannot be written: ${messageOf(error)}`);
  }
}

/** The diff has no context lines, since they may hold secrets. */
export function diffOf({ file, before = '', after = '' }: FileChange): string {
  const options = { context: 0, headerOptions: FILE_HEADERS_ONLY };
  return createPatch(file, before, after, undefined, undefined, options).trimEnd();
}

function readText(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  if (statSync(file).size > MAX_FILE_BYTES) throw new Error('it is larger than 32 MiB');
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
}

function inFile<Value>(file: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    const cause = messageOf(error).split('\n')[0];
    throw new HubError(
      'invalid_argument',
      `${file} cannot be edited: ${cause}. Nothing was changed.`,
    );
  }
}
