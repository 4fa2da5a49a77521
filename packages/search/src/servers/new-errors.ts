/** The errors that a server reports now, and would not report with the changed files as they were. */
import { type ChangedFile, preview } from '@repohub/core';
import type { Diagnostic, DocumentDiagnosticReport } from 'vscode-languageserver-protocol';
import type { LanguageServer } from './language-server.ts';

const SEVERITY_ERROR = 1;
const MAX_MESSAGE_LENGTH = 240;
/** typescript-language-server publishes in stages, with no sign of the last, but passes this on. */
const TSSERVER_REQUEST = 'typescript.tsserverRequest';

interface CompilerError {
  path: string;
  line: number;
  message: string;
}

export interface NewErrors {
  errors: CompilerError[];
  /** Errors that the base has too. */
  oldCount: number;
  checkedCount: number;
}

interface TsserverDiagnostic {
  start: { line: number };
  text: string;
  category: string;
}

export async function findNewErrors(
  server: LanguageServer,
  files: string[],
  changed: Pick<ChangedFile, 'path' | 'before'>[],
): Promise<NewErrors> {
  const present = await errorsIn(server, files);
  const result = { errors: present, oldCount: 0, checkedCount: files.length };
  if (present.length === 0) return result;

  const created = new Set(
    changed.flatMap(({ path, before }) => (before === undefined ? path : [])),
  );
  const faulty = [...new Set(present.map(({ path }) => path))].filter((path) => !created.has(path));
  const old =
    faulty.length > 0 ? await server.withTexts(changed, () => errorsIn(server, faulty)) : [];
  const textsBefore = new Map(changed.map(({ path, before }) => [path, before]));
  const lineOf = ({ path, line }: CompilerError, text = server.textOf(path)): string =>
    text?.split('\n')[line - 1]?.trim() ?? '';
  const sameLine = without(
    present.map((error) => ({ error, key: `${error.path} ${error.message} ${lineOf(error)}` })),
    old.map((error) => ({
      error,
      key: `${error.path} ${error.message} ${lineOf(error, textsBefore.get(error.path))}`,
    })),
  );
  // An old error's line may have been edited.
  const byMessage = (error: CompilerError): Keyed => ({
    error,
    key: `${error.path} ${error.message}`,
  });
  const { left: errors } = without(sameLine.left.map(byMessage), sameLine.unused.map(byMessage));
  return { ...result, errors, oldCount: present.length - errors.length };
}

interface Keyed {
  error: CompilerError;
  key: string;
}

/** Each of `others` cancels one error with its key. */
function without(
  errors: Keyed[],
  others: Keyed[],
): { left: CompilerError[]; unused: CompilerError[] } {
  const unused = new Map<string, CompilerError[]>();
  for (const { key, error } of others) if (!unused.get(key)?.push(error)) unused.set(key, [error]);
  const left = errors.filter(({ key }) => !unused.get(key)?.pop()).map(({ error }) => error);
  return { left, unused: [...unused.values()].flat() };
}

async function errorsIn(server: LanguageServer, files: string[]): Promise<CompilerError[]> {
  const errors: CompilerError[] = [];
  for (const file of files) server.open(file);
  for (const path of files) {
    for (const { line, message } of await errorsOfFile(server, path))
      errors.push({ path, line, message: preview(message, MAX_MESSAGE_LENGTH) });
  }
  return errors;
}

async function errorsOfFile(
  server: LanguageServer,
  file: string,
): Promise<Omit<CompilerError, 'path'>[]> {
  const { connection } = server;
  const textDocument = server.documentOf(file);
  if (connection.capabilities.executeCommandProvider?.commands.includes(TSSERVER_REQUEST))
    return errorsFromTsserver(server, textDocument.uri);
  const diagnostics: Diagnostic[] = connection.capabilities.diagnosticProvider
    ? itemsOf(await connection.request('textDocument/diagnostic', { textDocument }))
    : (await connection.publishedFor(textDocument.uri, server.reopen(file))).diagnostics;
  return diagnostics
    .filter(({ severity = SEVERITY_ERROR }) => severity === SEVERITY_ERROR)
    .map(({ range, message }) => ({
      line: range.start.line + 1,
      message: typeof message === 'string' ? message : message.value,
    }));
}

function itemsOf(report: DocumentDiagnosticReport | null): Diagnostic[] {
  return (report && 'items' in report && report.items) || [];
}

async function errorsFromTsserver(
  { connection }: LanguageServer,
  file: string,
): Promise<Omit<CompilerError, 'path'>[]> {
  const diagnostics: TsserverDiagnostic[] = [];
  for (const kind of ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync']) {
    const params = { command: TSSERVER_REQUEST, arguments: [kind, { file }] };
    const { body = [] } = await connection.request<{ body?: TsserverDiagnostic[] }>(
      'workspace/executeCommand',
      params,
    );
    diagnostics.push(...body);
  }
  return diagnostics
    .filter(({ category }) => category === 'error')
    .map(({ start, text }) => ({ line: start.line, message: text }));
}
