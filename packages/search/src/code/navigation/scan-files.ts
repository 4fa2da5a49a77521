/** Questions about the files that a text search has picked, answered in a code thread. */
import { type Project, preview } from '@repohub/core';
import type { ImportTarget } from '../languages/import-rules.ts';
import { importsTarget, languageOf } from '../languages/languages.ts';
import { type CodeFile, type CodeFiles, withFiles } from '../parsing/code-file.ts';
import {
  type Chunk,
  chunkOf,
  definesName,
  isInProse,
  namelessBlock,
  type Outline,
} from '../symbols/outline.ts';
import { cutIntoPassages } from '../symbols/passages.ts';
import { type SymbolHit, SymbolMatcher, type SymbolQuery } from './symbol-query.ts';

const MAX_LINE_LENGTH = 200;
const LEAD_IN_LONG_LINE = 60;
const MAX_STATEMENT_LINES = 400;
const NAME_CHARACTER = /[\p{L}\p{N}_]/u;

export interface FilesJob {
  project: Project;
  paths: string[];
  /** No further file is begun once there are this many hits. */
  enough: number;
  deadline: number;
}

export interface Findings<Hit> {
  hits: Hit[];
  /** How many of the files were looked at. */
  doneCount: number;
  /** Too large, unreadable, or beyond the parser. */
  unparsed: string[];
}

export interface Usage {
  path: string;
  line: number;
  text: string;
  enclosing: Chunk;
  /** Without a parser, comments and strings pass for code. */
  isParsed: boolean;
}

export interface Dependent {
  path: string;
  line: number;
  statement: string;
}

/** What dependents are wanted for: a file of the project, or else any module or name. */
export type ImportSubject = ImportTarget | { name: string };

export const fileScanJobs = {
  symbolsIn: withFiles(symbolsIn),
  usagesIn: withFiles(usagesIn),
  dependentsIn: withFiles(dependentsIn),
};

function symbolsIn(
  files: CodeFiles,
  job: FilesJob & { query: SymbolQuery },
): Promise<Findings<SymbolHit>> {
  const matcher = new SymbolMatcher(job.query);
  return scan(files, job, ({ path }, { symbols }) =>
    symbols.flatMap((symbol) => {
      const channel = matcher.channelOf(symbol);
      return channel ? [{ path, chunk: chunkOf(symbol), channel }] : [];
    }),
  );
}

function usagesIn(files: CodeFiles, job: FilesJob & { name: string }): Promise<Findings<Usage>> {
  return scan(files, job, ({ path, source }, outline) => {
    const language = languageOf(path, source.text);
    const name = language?.usedAs?.(job.name) ?? job.name;
    const nameEnds = outline.symbols
      .filter(definesName)
      .map((each) => each.nameAt + each.name.length);
    const definitions = new Set(nameEnds);
    const firstOnLine = new Map<number, number>();
    for (const offset of wholeWords(source.text, name)) {
      const end = offset + name.length;
      if (definitions.has(end) || isInProse(outline.prose, offset)) continue;
      if (language?.isPartOfLongerName?.(source.text, offset, end)) continue;
      const line = source.lineAt(offset);
      if (!firstOnLine.has(line)) firstOnLine.set(line, offset);
      if (firstOnLine.size >= job.enough) break;
    }
    if (firstOnLine.size === 0) return [];

    const { chunks } = cutIntoPassages(source, outline);
    const isParsed = language !== undefined && outline.problem !== 'not_parsed';
    return Array.from(firstOnLine, ([line, offset]) => {
      const lineStart = source.startOf(line);
      const start =
        offset - lineStart > MAX_LINE_LENGTH * 0.75 ? offset - LEAD_IN_LONG_LINE : lineStart;
      const text = preview(source.text.slice(start, source.startOf(line + 1)), MAX_LINE_LENGTH);
      return { path, line, text, enclosing: chunkAround(chunks, line), isParsed };
    });
  });
}

function dependentsIn(
  files: CodeFiles,
  job: FilesJob & { subject: ImportSubject; isOnePerFile: boolean },
): Promise<Findings<Dependent>> {
  const { subject } = job;
  return scan(files, job, ({ path, source }, { imports }) => {
    const language = languageOf(path, source.text);
    if (!language) return [];
    const byLine = new Map<number, Dependent>();
    for (const each of imports) {
      const { line, endLine } = each;
      if (source.startOf(line + 1) - source.startOf(line) > MAX_LINE_LENGTH * 20) continue;
      const statement = source.lines(line, Math.min(endLine, line + MAX_STATEMENT_LINES));
      const isDependent =
        'file' in subject
          ? importsTarget(
              language,
              { ...each, importer: path, statement, root: job.project.root },
              subject,
            )
          : !wholeWords(statement, subject.name).next().done;
      if (isDependent)
        byLine.set(line, { path, line, statement: preview(statement, MAX_LINE_LENGTH) });
    }
    return [...byLine.values()].slice(0, job.isOnePerFile ? 1 : undefined);
  });
}

async function scan<Hit>(
  files: CodeFiles,
  { paths, enough, deadline }: FilesJob,
  hitsIn: (file: CodeFile, outline: Outline) => Hit[],
): Promise<Findings<Hit>> {
  const findings: Findings<Hit> = { hits: [], doneCount: 0, unparsed: [] };
  for (const path of paths) {
    if (findings.hits.length >= enough || Date.now() > deadline) break;
    const file = files.readIfAble(path);
    const outline = file && (await files.outlineOf(file));
    if (!outline || outline.problem === 'not_parsed') findings.unparsed.push(path);
    if (outline) findings.hits = findings.hits.concat(hitsIn(file, outline).slice(0, enough));
    findings.doneCount++;
  }
  return findings;
}

function* wholeWords(text: string, word: string): Generator<number> {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    const around = text.charAt(at - 1) + text.charAt(at + word.length);
    if (!NAME_CHARACTER.test(around)) yield at;
  }
}

/** The innermost symbol on the line, or else its block. A line with no words is in neither. */
function chunkAround(chunks: Chunk[], line: number): Chunk {
  const around = chunks.filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
  const symbols = around.filter(({ kind }) => kind !== 'Block');
  return symbols.at(-1) ?? around[0] ?? namelessBlock(line, line);
}
