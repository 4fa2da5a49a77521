/** Judges the files that mention some names, in a code thread. */

import { languageOf } from '../languages/languages.ts';
import type { CodeFile, CodeFiles } from '../parsing/code-file.ts';
import { wholeWords } from '../symbols/source-text.ts';
import { type Analysis, analysisOf } from './analysis.ts';
import {
  implementationsIn,
  type MarkedFile,
  type PlacedMark,
  type Position,
  usesIn,
} from './marks.ts';
import { type Place, Referent, type Subject } from './referent.ts';
import { NOWHERE } from './scopes.ts';
import type { Sources, SourcesJob } from './sources.ts';

export interface ReferenceJob extends SourcesJob {
  /** `holders` are usages, for which the test or the outermost symbol around each is wanted. */
  kind: 'usages' | 'callers' | 'implementations' | 'holders';
  /** Each with the names under which it is known so far, and its own files if it has only some. */
  subjects: (Subject & { names: string[]; paths?: string[] })[];
  paths: string[];
  /** Once there are this many hits, files without scopes are passed over. */
  enough: number;
}

export interface MarkedSubject {
  /** Where its names are declared. */
  origins: Position[];
  /** Its language has scopes, which know its declaration. */
  isResolved: boolean;
  /** For a member, its type. */
  owner?: Place;
  /** The declarations that it overrides, or that override it. */
  relatives: Position[];
  /** The further names that files export it by. */
  furtherNames: { name: string; path: string }[];
}

export interface MarkedFiles {
  marks: PlacedMark[];
  subjects: MarkedSubject[];
  /** False if files were passed over. */
  isExact: boolean;
  filesLeft: number;
  unparsed: string[];
}

export async function marksIn(files: CodeFiles, job: ReferenceJob): Promise<MarkedFiles> {
  const { kind, subjects, paths, enough } = job;
  const homes = subjects
    .flatMap(({ definitions, owners = [] }) => [...definitions, ...owners])
    .map(({ path }) => path);
  const analysis = await analysisOf(files, job, [...homes, ...paths]);
  const { sources } = analysis;
  for (const path of homes) sources.extenders.add(path);
  const searches = subjects.map((subject) => {
    const referent = new Referent(subject, analysis, kind === 'usages');
    const found: MarkedSubject = {
      origins: originsOf(referent, sources),
      isResolved: referent.declarations.length > 0,
      owner: ownerOf(referent, analysis),
      relatives: [],
      furtherNames: [],
    };
    return { referent, names: new Set(subject.names), own: subject.paths, found };
  });

  const result: MarkedFiles = {
    marks: [],
    subjects: searches.map(({ found }) => found),
    isExact: true,
    filesLeft: 0,
    unparsed: [],
  };
  let hitCount = 0;
  for (const path of paths) {
    const scopes = sources.scopesOf(path);
    const isOverdue = Date.now() > job.deadline;
    if (isOverdue || (!scopes && sources.isLate && languageOf(path)?.scopes)) result.filesLeft++;
    if (isOverdue || (!scopes && hitCount >= enough)) {
      result.isExact = false;
      continue;
    }
    const file = sources.fileAt(path);
    const outline = () => files.outlineOf(file as CodeFile);
    if (!file || (!scopes && (await outline()).problem === 'not_parsed'))
      result.unparsed.push(path);
    if (!file) continue;
    const marked: MarkedFile = {
      file,
      scopes,
      outline,
      language: languageOf(path, file.source.text),
    };
    for (const [subject, { referent, names, own, found }] of searches.entries()) {
      if (own && !own.includes(path)) continue;
      const {
        marks,
        furtherNames,
        relatives = [],
      } = await (kind === 'implementations'
        ? implementationsIn(marked, referent, analysis)
        : usesIn(marked, referent, names, kind === 'callers'));
      found.furtherNames.push(...furtherNames.map((name) => ({ name, path })));
      found.relatives.push(...relatives.map((at) => positionOf(sources, { path, at })));
      for (const { at, ...mark } of marks.sort((left, right) => left.at - right.at))
        result.marks.push({ ...mark, ...positionOf(sources, { path: mark.path, at }), subject });
      const hits = marks.filter(({ basis }) => basis !== 'namesake');
      hitCount += new Set(hits.map(({ at }) => file.source.lineAt(at))).size;
    }
  }
  return result;
}

function originsOf({ declarations, subject }: Referent, sources: Sources): Position[] {
  if (subject.gone) return [];
  const declared = declarations
    .filter(({ at }) => at !== NOWHERE)
    .map((each) => positionOf(sources, each));
  const withoutScopes = subject.definitions
    .filter(({ path, line }) => !declared.some((each) => each.path === path && each.line === line))
    .flatMap(({ path, line, name }) => {
      const [column] = wholeWords(sources.fileAt(path)?.source.lines(line) ?? '', name);
      return column === undefined ? [] : { path, line, column };
    });
  return [...declared, ...withoutScopes];
}

function ownerOf(
  { declarations: [first] }: Referent,
  { hierarchy, sources }: Analysis,
): Place | undefined {
  const type = first?.owner && hierarchy.objectOf(first.owner)?.declaration;
  if (!type?.name || type.at === NOWHERE) return undefined;
  return { path: type.path, name: type.name, line: positionOf(sources, type).line };
}

function positionOf(sources: Sources, { path, at }: { path: string; at: number }): Position {
  const source = sources.fileAt(path)?.source;
  const line = source?.lineAt(at) ?? 0;
  return { path, line, column: at - (source?.startOf(line) ?? 0) };
}
