/** Splits a file of expected output into what each assertion expects. */
import { tokensOf } from './lines.ts';

/** Jest, Vitest, Bun and Node's own runner write these. */
const EXPORTED_ENTRY = /^exports\[[`'"](.*)[`'"]\] =/;
const SYRUPY_ENTRY = /^# name: (.*)/;
/** Insta notes there where the assertion stands, which any edit above it changes. */
const INSTA_HEADER = /^---\n[\s\S]*?\n---\n/;

export interface Entry {
  /** It is empty where the whole file is one entry. */
  name: string;
  lines: string[];
  /** Equal for entries that expect the same. */
  key: string;
  line: number;
}

export function entriesOf(path: string, text: string | undefined): Entry[] {
  if (text === undefined) return [];
  const start = path.endsWith('.ambr') ? SYRUPY_ENTRY : EXPORTED_ENTRY;
  const entries: Omit<Entry, 'key'>[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    const [heading, name] = start.exec(line) ?? [];
    if (name !== undefined) entries.push({ name, lines: [], line: index + 1 });
    if (line.trim() !== '' && line !== '# ---')
      entries.at(-1)?.lines.push(line.slice(heading?.length).trimEnd());
  }
  if (entries.length > 0)
    return entries.map((entry) => ({ ...entry, key: entry.lines.join('\n') }));

  const body = path.endsWith('.snap') ? text.replace(INSTA_HEADER, '') : text;
  // A runner writes and compares a snapshot to the letter. People edit the other files, and their layout.
  const key = path.endsWith('.snap') ? body.trimEnd() : tokensOf(body);
  return [{ name: '', lines: body.split('\n'), key, line: 1 }];
}
