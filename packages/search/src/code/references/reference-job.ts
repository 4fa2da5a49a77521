/** Judges the files that mention some names, in a code thread. */

import { languageOf } from '../languages/languages.ts';
import type { CodeFile, CodeFiles } from '../parsing/code-file.ts';
import { analysisOf } from './analysis.ts';
import { type Basis, Describer, type LineMark, type Reference } from './describer.ts';
import { implementationsIn, type MarkedFile, usesIn } from './marks.ts';
import { Referent, type Subject } from './referent.ts';
import type { SourcesJob } from './sources.ts';

/** Of several marks on one line, the lowest stays. */
const RANKS = { resolved: 0, name: 1, namesake: 2 };

export interface ReferenceJob extends SourcesJob {
  /** For `holders`, each hit also says which test or outermost symbol holds it. */
  kind: 'usages' | 'callers' | 'implementations' | 'holders';
  /** Each with the names under which it is known so far. */
  subjects: (Subject & { names: string[] })[];
  paths: string[];
  /** How many hits are described. All are counted, but in files without scopes. */
  enough: number;
}

export interface Totals extends Record<Basis | 'namesake', number> {
  /** False if files were passed over, since there were hits enough. */
  isExact: boolean;
}

export interface References {
  hits: Reference[];
  totals: Totals;
  filesLeft: number;
  unparsed: string[];
  /** For each subject: how many declarations it stands for, and the further names that files export it by. */
  subjects: { declarationCount: number; furtherNames: { name: string; path: string }[] }[];
}

export async function referencesIn(files: CodeFiles, job: ReferenceJob): Promise<References> {
  const { kind, subjects, paths, enough } = job;
  const homes = subjects
    .flatMap(({ definitions, owners = [] }) => [...definitions, ...owners])
    .map(({ path }) => path);
  const analysis = await analysisOf(files, job, [...homes, ...paths]);
  const { sources } = analysis;
  for (const path of homes) sources.extenders.add(path);
  const searches = subjects.map((subject) => ({
    referent: new Referent(subject, analysis, kind === 'usages'),
    names: new Set(subject.names),
    furtherNames: [] as { name: string; path: string }[],
  }));

  const byLine = new Map<string, LineMark>();
  const unparsed: string[] = [];
  let isExact = true;
  let hitCount = 0;
  let filesLeft = 0;
  for (const path of paths) {
    const scopes = sources.scopesOf(path);
    const isOverdue = Date.now() > job.deadline;
    if (isOverdue || (!scopes && sources.isLate && languageOf(path)?.scopes)) filesLeft++;
    if (isOverdue || (!scopes && hitCount >= enough)) {
      isExact = false;
      continue;
    }
    const file = sources.fileAt(path);
    const outline = () => files.outlineOf(file as CodeFile);
    if (!file || (!scopes && (await outline()).problem === 'not_parsed')) unparsed.push(path);
    if (!file) continue;
    const marked: MarkedFile = {
      file,
      scopes,
      outline,
      language: languageOf(path, file.source.text),
    };
    for (const [subject, { referent, names, furtherNames }] of searches.entries()) {
      const found = await (kind === 'implementations'
        ? implementationsIn(marked, referent, analysis)
        : usesIn(marked, referent, names, kind === 'callers'));
      furtherNames.push(...found.furtherNames.map((name) => ({ name, path })));
      for (const mark of found.marks.sort((left, right) => left.at - right.at)) {
        const line = sources.fileAt(mark.path)?.source.lineAt(mark.at) ?? 0;
        const key = `${subject} ${line} ${mark.path}`;
        const known = byLine.get(key);
        if (!known && mark.basis !== 'namesake') hitCount++;
        if (!known || RANKS[mark.basis] < RANKS[known.basis])
          byLine.set(key, { ...mark, line, subject });
      }
    }
  }

  const all = [...byLine.values()];
  const [resolved, name, namesake] = (['resolved', 'name', 'namesake'] as const).map((basis) =>
    all.filter((mark) => mark.basis === basis),
  ) as [LineMark[], LineMark[], LineMark[]];
  const describer = new Describer(files, sources, kind === 'holders');
  const hits: Reference[] = [];
  const wanted = [...resolved, ...name].slice(0, enough);
  for (const mark of wanted) {
    if (Date.now() > job.deadline && hits.length > 0) break;
    hits.push(await describer.describe(mark));
  }
  filesLeft += new Set(wanted.slice(hits.length).map(({ path }) => path)).size;
  return {
    hits,
    totals: { resolved: resolved.length, name: name.length, namesake: namesake.length, isExact },
    filesLeft,
    unparsed,
    subjects: searches.map(({ referent, furtherNames }) => ({
      declarationCount: referent.declarations.length,
      furtherNames,
    })),
  };
}
