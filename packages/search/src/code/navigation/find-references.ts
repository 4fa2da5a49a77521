/** The text index names the files that may refer to something, and a code thread judges those. */

import path from 'node:path';
import { resolveInProject } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { escapeRegex, type TextPattern } from '@repohub/core/regex';
import type { Consultation } from '../../servers/server-pool.ts';
import { withServers } from '../../servers/with-servers.ts';
import { importTargetOf, isInLayout, languageOf, mayHaveSymbols } from '../languages/languages.ts';
import { type Role, roleOfPath } from '../ranking/roles.ts';
import type { Dependent, ImportSubject } from '../references/dependent-job.ts';
import { noTotals, type Reference, type Totals } from '../references/describer.ts';
import type { MemberQuestion } from '../references/member-job.ts';
import type { MarkedFiles, ReferenceJob } from '../references/reference-job.ts';
import type { Subject } from '../references/referent.ts';
import {
  filesMatching,
  type Gathered,
  isShortOfTime,
  type Mentions,
  pathsIn,
  type QueryContext,
  REPLY_MS,
  sourceFirst,
} from './mentions.ts';
import { nearestOf } from './nearest-mentions.ts';
import type { SymbolHit } from './symbol-query.ts';

const LONG_NAME = 12;
const NOT_CODE: Role[] = ['docs', 'data', 'generated'];
/** Each round follows the names that the one before has found, such as those of re-exports. */
const MAX_ROUNDS = 6;
const MAX_NAMES = 400;
/** A default export has whatever name each importer gives it. */
const NAMELESS = /^(?:default|module\.exports)$/;

const layouts = new WeakMap<Set<string>, string>();

export interface FoundReferences
  extends Gathered<Reference>,
    Pick<MarkedFiles, 'subjects' | 'isExact'> {
  /** For each subject. */
  totals: Totals[];
  /** For each subject, whether files that may use it were left out of its sample. */
  isSampled: boolean[];
  /** What became of asking each language server. */
  servers: Consultation<null>[];
}

/** `holders` are wanted for many symbols at once, too many for a language server. */
export async function findReferences(
  context: QueryContext,
  kind: ReferenceJob['kind'],
  subjects: Subject[],
  asksServers = kind !== 'holders',
): Promise<FoundReferences> {
  const { project, enough, deadline } = context;
  const judged = asksServers
    ? await withServers(context, kind, () => findMarks(context, kind, subjects))
    : { ...(await findMarks(context, kind, subjects)), further: [], servers: [] };
  const { marks, further, ...found } = judged;
  const job = { project, kind, marks, further, enough, deadline: deadline - REPLY_MS };
  const { hits, totals, filesLeft } = await context.parsers.run('describeMarks', job, deadline);
  return {
    ...found,
    hits,
    totals: subjects.map((_, at) => totals[at] ?? noTotals()),
    filesLeft: found.filesLeft + filesLeft,
  };
}

export async function findMarks(
  context: QueryContext,
  kind: ReferenceJob['kind'],
  given: Subject[],
): Promise<MarkedFiles & Pick<FoundReferences, 'isWhole' | 'isSampled'>> {
  const { project, enough, deadline } = context;
  const layout = await layoutOf(context);
  const trail = new Trail(context);
  const samples = await Promise.all(given.map((subject) => sampleFor(context, subject)));
  const subjects = given.map((subject, at) => ({
    ...subject,
    names: [subject.name],
    paths: samples[at]?.paths,
  }));
  const followed = given.filter((_, at) => !samples[at]);
  trail.add(followed.map(({ name }) => ({ name: wordOf(name), path: '' })));
  // A subject's own file may export it under another name, though it lies outside the filters.
  const homes = followed
    .flatMap(({ definitions }) => definitions)
    .filter(({ name }) => NAMELESS.test(name));
  trail.add(homes);

  for (let round = 1; ; round++) {
    const { paths: all, isWhole } = await trail.mentions();
    const code = sourceFirst(all.filter((file) => !NOT_CODE.includes(roleOfName(file))));
    // A file in no known language may well be prose.
    const paths = [
      ...new Set([
        ...code.filter((file) => languageOf(file)),
        ...samples.flatMap((sample) => sample?.paths ?? []),
        ...code.filter((file) => !languageOf(file)),
      ]),
    ];
    const job = { project, layout, kind, subjects, paths, enough, deadline: deadline - REPLY_MS };
    const found = await context.parsers.run('marksIn', job, deadline);
    const further = found.subjects.flatMap(({ furtherNames }, at) => {
      if (samples[at]) return [];
      subjects[at]?.names.push(...furtherNames.map(({ name }) => name));
      return furtherNames;
    });
    const hasMore = trail.add(further);
    if (!hasMore || found.filesLeft > 0 || round === MAX_ROUNDS || isShortOfTime(context))
      return {
        ...found,
        isWhole: isWhole && !hasMore,
        isSampled: samples.map((sample, at) =>
          Boolean(sample && (sample.isCut || found.subjects[at]?.furtherNames.length)),
        ),
      };
  }
}

async function sampleFor(
  context: QueryContext,
  { name, definitions: [home], sampleSize, isFileLocal }: Subject,
): Promise<{ paths: string[]; isCut: boolean } | undefined> {
  if (home && isFileLocal) return { paths: [home.path], isCut: false };
  if (!sampleSize || !home || NAMELESS.test(name)) return undefined;
  const { paths: all, isWhole } = await filesMatching(context, anyWord([wordOf(name)]));
  const { paths, isCut } = nearestOf(all, home, sampleSize);
  return { paths, isCut: isCut || !isWhole };
}

/** What every use of a name spells, without PHP's `$` or the `=` of a Ruby setter. */
function wordOf(name: string): string {
  return name.replace(/^\$(?=.)|(?<=\w)=$/, '');
}

export async function findDependents(
  context: QueryContext,
  given: string,
  isOnePerFile: boolean,
  choose: (mentions: string[]) => string[] = sourceFirst,
): Promise<Gathered<Dependent> & { subject: ImportSubject }> {
  const { project, enough, deadline } = context;
  const isFile = statIfPresent(path.resolve(project.root, given))?.isFile();
  const file = isFile ? resolveInProject(project, given, 'symbol') : undefined;
  const subject = file ? importTargetOf(file) : { name: given };
  const layout = file ? await layoutOf(context) : '';
  const trail = new Trail(context);
  trail.add([{ name: file ? 'default' : given, path: file ?? '' }]);
  const mayImport = (each: string): boolean =>
    mayHaveSymbols(each) && languageOf(each)?.imports !== null;

  const ask = (paths: string[]) => {
    const job = {
      project,
      layout,
      subject,
      paths,
      names: trail.names,
      isOnePerFile,
      enough,
      deadline,
    };
    return context.parsers.run('dependentsIn', job, deadline);
  };
  if (file && languageOf(file)?.scopes) trail.add((await ask([])).furtherNames);
  for (let round = 1; ; round++) {
    const { paths, isWhole } = await trail.mentions();
    const found = await ask(choose(paths.filter(mayImport)));
    const hasMore = trail.add(found.furtherNames) && found.hits.length < enough;
    if (!hasMore || found.filesLeft > 0 || round === MAX_ROUNDS)
      return { ...found, subject, isWhole: isWhole && !hasMore };
  }
}

export async function findMembers(
  context: QueryContext,
  question: MemberQuestion,
): Promise<SymbolHit[]> {
  const { project, deadline, parsers } = context;
  const job = {
    ...question,
    project,
    layout: await layoutOf(context),
    deadline: deadline - REPLY_MS,
  };
  return parsers.run('membersOf', job, deadline);
}

/** The names and modules by which something is known, and the files that mention any of them. */
class Trail {
  private readonly words = new Set<string>();
  private readonly modules = new Set<string>();

  constructor(private readonly context: QueryContext) {}

  get names(): string[] {
    return [...this.words, ...(this.modules.size > 0 ? ['default', 'module.exports'] : [])];
  }

  /** Says whether any of them is new. */
  add(names: { name: string; path: string }[]): boolean {
    const before = this.words.size + this.modules.size;
    for (const { name, path: file } of names) {
      if (file && NAMELESS.test(name)) this.modules.add(file);
      else this.words.add(name);
    }
    return this.words.size + this.modules.size > before;
  }

  async mentions(): Promise<Mentions> {
    const words = [...this.words];
    const patterns = [...this.modules].map((file) => this.importersOf(file));
    for (let at = 0; at < words.length; at += MAX_NAMES)
      patterns.push(anyWord(words.slice(at, at + MAX_NAMES)));
    const all = await Promise.all(patterns.map((pattern) => filesMatching(this.context, pattern)));
    const paths = [...new Set(all.flatMap((each) => each.paths))];
    return {
      paths: all.length > 1 ? paths.sort() : paths,
      isWhole: all.every(({ isWhole }) => isWhole),
    };
  }

  /** Matches some line of every file that may import this one. */
  private importersOf(file: string): TextPattern {
    const target = importTargetOf(file);
    const { module } = target;
    const rules = languageOf(file)?.imports;
    const others = rules?.otherNamesOf?.(target, this.context.project.root) ?? [];
    const choices = [path.basename(module), ...others]
      .filter((name) => name !== '' && name !== '.')
      .map((name) => escapeRegex(name));
    const standsForFolder = module === path.dirname(file) || module === '';
    if (standsForFolder && rules?.namelessImport) choices.push(rules.namelessImport);
    const text = choices.join('|') || escapeRegex(path.basename(file));
    return { text, isRegex: true, caseSensitive: !rules?.ignoresCase };
  }
}

/** It covers the whole project, since a name in one folder may lead through any other. */
async function layoutOf(context: QueryContext): Promise<string> {
  const paths = await pathsIn(context, 'project');
  const layout =
    layouts.get(paths) ?? [...paths].filter((file) => isInLayout(path.basename(file))).join('\0');
  layouts.set(paths, layout);
  return layout;
}

/** Judges by the ending alone, since a JSON file among tests is still data. */
function roleOfName(file: string): Role {
  return roleOfPath(path.basename(file).replace(/^.*?(?=(?:\.min|[-_.]lock)?\.\w+$)/, 'a'));
}

function anyWord(names: string[]): TextPattern {
  const [first = ''] = names;
  // Plain text is searched far more cheaply, and a long name is seldom part of another.
  if (names.length === 1 && first.length >= LONG_NAME)
    return { text: first, isRegex: false, caseSensitive: true };
  const edge = '[^A-Za-z0-9_]';
  // A notebook's line feeds and tabs are escaped.
  const escaped = String.raw`\\[nt]`;
  const choices = names.map((name) => escapeRegex(name)).join('|');
  return {
    text: `(?:^|${edge}|${escaped})(?:${choices})(?:${edge}|$)`,
    isRegex: true,
    caseSensitive: true,
  };
}
