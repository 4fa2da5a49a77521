/** Questions about the files that a text search has picked, answered in a code thread. */

import type { Project } from '@repohub/core';
import { languageOf } from '../languages/languages.ts';
import { type CodeFile, type CodeFiles, withFiles } from '../parsing/code-file.ts';
import { dependentsIn } from '../references/dependent-job.ts';
import { describeMarks } from '../references/describer.ts';
import type { Position } from '../references/marks.ts';
import { membersOf } from '../references/member-job.ts';
import { marksIn } from '../references/reference-job.ts';
import { chunkOf, isInProse, type Outline } from '../symbols/outline.ts';
import { firstAbove, wholeWords } from '../symbols/source-text.ts';
import { type SymbolHit, SymbolMatcher, type SymbolQuery } from './symbol-query.ts';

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

/** A name where no parser takes it for code. */
export interface TextMention extends Position {
  within: 'string' | 'comment' | 'document';
}

const COMMENT_START = /^(?:\/[/*]|#|<!--|=begin)/;

export const fileScanJobs = {
  symbolsIn: withFiles(symbolsIn),
  textMentionsIn: withFiles(textMentionsIn),
  marksIn: withFiles(marksIn),
  describeMarks: withFiles(describeMarks),
  dependentsIn: withFiles(dependentsIn),
  membersOf: withFiles(membersOf),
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

function textMentionsIn(
  files: CodeFiles,
  job: FilesJob & { name: string },
): Promise<Findings<TextMention>> {
  return scan(files, job, ({ path, source }, { prose, problem }) => {
    const isCode = Boolean(languageOf(path, source.text)?.imports) && problem !== 'not_parsed';
    return [...wholeWords(source.text, job.name)]
      .filter((at) => !isCode || isInProse(prose, at))
      .map((at): TextMention => {
        const line = source.lineAt(at);
        const start = prose[firstAbove(prose, at) - 1] ?? 0;
        const kind = COMMENT_START.test(source.text.slice(start, start + 6)) ? 'comment' : 'string';
        const column = at - source.startOf(line);
        return { path, line, column, within: isCode ? kind : 'document' };
      });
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
