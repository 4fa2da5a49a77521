/** Questions about the files that a text search has picked, answered in a code thread. */

import type { Project } from '@repohub/core';
import { type CodeFile, type CodeFiles, withFiles } from '../parsing/code-file.ts';
import { dependentsIn } from '../references/dependent-job.ts';
import { describeMarks } from '../references/describer.ts';
import { membersOf } from '../references/member-job.ts';
import { marksIn } from '../references/reference-job.ts';
import { chunkOf, type Outline } from '../symbols/outline.ts';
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

export const fileScanJobs = {
  symbolsIn: withFiles(symbolsIn),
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
