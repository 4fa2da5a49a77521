/** A rename as a diff: a language server's, or else the hub's own. */
import { HubError, nameSome } from '@repohub/core';
import type { TextEdit, WorkspaceEdit } from 'vscode-languageserver-protocol';
import { isRefusal } from '../../servers/connection.ts';
import { openIfNeeded } from '../../servers/judge-marks.ts';
import type { LanguageServer } from '../../servers/language-server.ts';
import type { ServerAbsence } from '../../servers/server-pool.ts';
import { consult, withServers } from '../../servers/with-servers.ts';
import { findMarks } from '../navigation/find-references.ts';
import { pathsIn, type QueryContext } from '../navigation/mentions.ts';
import { keyOf, type Position } from '../references/marks.ts';
import type { MarkedFiles } from '../references/reference-job.ts';
import type { Subject } from '../references/referent.ts';
import type { FileEdits } from './edit-diff.ts';
import { findNameInText, type NameInText } from './name-in-text.ts';

const MAX_DIFF_LENGTH = 200_000;

export interface Rename {
  diff: string;
  basis: 'compiler' | 'resolved';
  editCount: number;
  fileCount: number;
  /** Lines that may mean the symbol, and that the diff leaves alone. */
  left: { path: string; line: number }[];
  /** Where the old name still stands after the diff. */
  inText?: NameInText;
  absence?: ServerAbsence;
}

export async function findRename(
  given: QueryContext,
  subject: Subject,
  newName: string,
): Promise<Rename> {
  const context = { ...given, enough: Number.POSITIVE_INFINITY };
  const { project, deadline } = context;
  const start = Date.now();
  const found = await withServers(context, 'usages', () => findMarks(context, 'usages', [subject]));
  const [origin] = found.subjects[0]?.origins ?? [];
  if (!origin)
    throw new HubError(
      'source_not_found',
      `No declaration of ${JSON.stringify(subject.name)} was found to rename.`,
    );
  if (found.filesLeft > 0 || !found.isWhole)
    throw new HubError(
      'deadline_exceeded',
      'Not every use was found in time. Repeat the call, which goes on from there.',
    );

  const mentions = found.marks.filter(({ basis }) => basis !== 'namesake');
  const definition = context.servers.definitionFor(origin.path);
  const answer =
    definition &&
    (await consult(
      context,
      definition,
      (server) => askServer(server, origin, mentions, newName),
      Number.POSITIVE_INFINITY,
    ));
  const result = answer && 'result' in answer ? answer.result : undefined;
  if (typeof result === 'string')
    throw new HubError('invalid_argument', `The language server refuses that rename: ${result}`);
  const absence = answer && 'reason' in answer ? answer : undefined;
  const wanted = result ?? ownEdits(found, subject.name, newName, absence);

  const sources = await pathsIn(context, 'project');
  if (wanted.some(({ path }) => !sources.has(path)))
    throw new HubError(
      'unsupported_operation',
      "That rename reaches a dependency's or an ignored file, so no diff is given.",
    );
  const job = { project, files: wanted, replaced: result ? undefined : subject.name };
  const { diff, files } = await context.parsers.run('diffOfEdits', job, deadline);
  const written = await context.index.files.writtenSince(start, deadline);
  const edited = wanted.map(({ path }) => path).filter((path) => written?.paths.includes(path));
  if (edited.length > 0)
    throw new HubError('source_changed', `${nameSome(edited)} changed meanwhile. Repeat the call.`);
  if (diff.length > MAX_DIFF_LENGTH)
    throw new HubError(
      'limit_exceeded',
      `The diff would have ${diff.length} characters; the limit is ${MAX_DIFF_LENGTH}.`,
    );

  const editedLines = new Set(
    files.flatMap(({ path, edits }) => edits.map(({ range }) => `${range.start.line + 1} ${path}`)),
  );
  const left = [
    ...(found.subjects[0]?.relatives ?? []),
    ...mentions.filter(({ isAlias }) => !isAlias),
  ].filter(({ path, line }) => !editedLines.has(`${line} ${path}`));
  const editedPlaces = files.flatMap(({ path, edits }) =>
    edits.map(({ range: { start } }) =>
      keyOf({ path, line: start.line + 1, column: start.character }),
    ),
  );
  return {
    diff,
    basis: result ? 'compiler' : 'resolved',
    editCount: files.reduce((sum, { edits }) => sum + edits.length, 0),
    fileCount: files.length,
    left: [...new Map(left.map(({ path, line }) => [`${line} ${path}`, { path, line }])).values()],
    inText: await findNameInText(context, subject.name, new Set(editedPlaces)),
    absence,
  };
}

/** Gives the server's reason if it refuses. */
async function askServer(
  server: LanguageServer,
  origin: Position,
  mentions: Position[],
  newName: string,
): Promise<FileEdits[] | string> {
  await openIfNeeded(server, [origin, ...mentions.filter(({ path }) => server.reads(path))]);
  try {
    const edit = await server.requestAt<WorkspaceEdit | null>('rename', origin, { newName });
    const changes = Object.entries(edit?.changes ?? {});
    for (const change of edit?.documentChanges ?? []) {
      if (!('edits' in change)) return 'it would move files.';
      changes.push([change.textDocument.uri, change.edits as TextEdit[]]);
    }
    const files = changes.map(([uri, edits]) => ({ path: server.pathOf(uri) ?? uri, edits }));
    return files.length > 0 ? files.sort(byPath) : 'it knows no symbol there.';
  } catch (error) {
    if (isRefusal(error)) return error.message;
    throw error;
  }
}

function ownEdits(
  { marks, subjects: [subject] }: MarkedFiles,
  name: string,
  newText: string,
  absence: ServerAbsence | undefined,
): FileEdits[] {
  if (!subject?.isResolved) {
    const why = absence ? `Its language server ${absence.detail}.` : 'The profile can name one.';
    throw new HubError(
      'unsupported_operation',
      `In this language a rename needs a language server. ${why}`,
    );
  }
  const uses = marks.filter(({ basis, isAlias }) => basis === 'resolved' && !isAlias);
  const places = new Map(
    [...subject.origins, ...subject.relatives, ...uses].map((each) => [keyOf(each), each]),
  );
  const files = new Map<string, TextEdit[]>();
  for (const { path, line, column } of places.values()) {
    const [start, end] = [column, column + name.length].map((character) => ({
      line: line - 1,
      character,
    }));
    const edit = { range: { start, end }, newText } as TextEdit;
    if (!files.get(path)?.push(edit)) files.set(path, [edit]);
  }
  return [...files].map(([path, edits]) => ({ path, edits })).sort(byPath);
}

function byPath(left: FileEdits, right: FileEdits): number {
  return left.path < right.path ? -1 : 1;
}
