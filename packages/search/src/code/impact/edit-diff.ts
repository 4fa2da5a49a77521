/** Turns edits into a unified diff of the files' own bytes, in a code thread. */
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { HubError, type Project, resolveInProject } from '@repohub/core';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { TextEdit } from 'vscode-languageserver-protocol';
import { TextDocument } from 'vscode-languageserver-textdocument';

const BYTE_ORDER_MARK = '\uFEFF';

export interface FileEdits {
  path: string;
  edits: TextEdit[];
}

interface DiffJob {
  project: Project;
  files: FileEdits[];
  /** An edit of any other text is left out, as where a template spells a name its own way. */
  replaced?: string;
}

/** Also gives the edits that the diff holds. */
export function diffOfEdits({ project, files, replaced }: DiffJob): {
  diff: string;
  files: FileEdits[];
} {
  const result = { diff: '', files: [] as FileEdits[] };
  for (const { path, edits: all } of files) {
    const before = rawTextOf(project, path);
    const mark = before.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    const document = TextDocument.create(path, '', 0, before.slice(mark.length));
    const edits = all.filter(({ range }) => !replaced || document.getText(range) === replaced);
    if (edits.length === 0) continue;
    const after = mark + TextDocument.applyEdits(document, edits);
    const options = { context: 1, headerOptions: FILE_HEADERS_ONLY };
    result.diff += createTwoFilesPatch(
      `a/${path}`,
      `b/${path}`,
      before,
      after,
      undefined,
      undefined,
      options,
    );
    result.files.push({ path, edits });
  }
  return result;
}

function rawTextOf(project: Project, path: string): string {
  const bytes = readFileSync(
    `${project.root}/${resolveInProject(project, path, 'A file to edit,')}`,
  );
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  throw new HubError(
    'unsupported_operation',
    `${JSON.stringify(path)} is not UTF-8, so no diff of it would apply.`,
  );
}
