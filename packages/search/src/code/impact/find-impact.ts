/** What uses some symbols, what a change has broken, and which tests are nearest. */

import type { LanguageServer } from '../../servers/language-server.ts';
import { findNewErrors, type NewErrors } from '../../servers/new-errors.ts';
import type { Consultation } from '../../servers/server-pool.ts';
import { byServer, consult } from '../../servers/with-servers.ts';
import {
  type FoundReferences,
  findDependents,
  findReferences,
} from '../navigation/find-references.ts';
import { MAX_USES_AT_ONCE } from '../navigation/find-tests.ts';
import { type Gathered, pathsIn, type QueryContext } from '../navigation/mentions.ts';
import { sampleSizeFor, subjectAt } from '../navigation/nearest-mentions.ts';
import type { Reference, Totals } from '../references/describer.ts';
import type { Subject } from '../references/referent.ts';
import { definesName } from '../symbols/outline.ts';
import type { Change, ChangedSymbol, FileChange } from './changed-symbols.ts';
import { findNameInText, type NameInText } from './name-in-text.ts';
import { findNearestTests, type NearTestFile } from './nearest-tests.ts';
import { readChange, type WorktreeChange } from './worktree-change.ts';

const MAX_SYMBOLS_FOLLOWED = 60;
const MAX_IMPORTED_FILES = 5;
const MAX_CHECKED_FILES = 80;
/** What can break a user comes first. */
const URGENCY: Change[] = ['removed', 'signature', 'body', 'added'];

/** With a `subject`, its users are looked for. */
export type SymbolToFollow = Omit<ChangedSymbol, 'change'> & {
  change?: Change;
  subject?: Subject;
  /** For a removed symbol. */
  inText?: NameInText;
};

/** The hits are the users of `symbols`, and each names its symbol by its index there. */
export interface Impact extends Gathered<Reference> {
  /** Those that were followed come first, and have totals. */
  symbols: (Omit<SymbolToFollow, 'subject'> & { totals?: Totals; isSampled?: boolean })[];
  tests: NearTestFile[];
  /** False if the search for tests was cut short. */
  hasAllTests: boolean;
  servers: FoundReferences['servers'];
  isExact: boolean;
}

export interface ChangeImpact extends Impact, Omit<WorktreeChange, 'files'> {
  files: Pick<FileChange, 'path' | 'change'>[];
  errors: Consultation<NewErrors & { uncheckedCount: number }>[];
  unfollowedCount: number;
}

export async function impactOfChange(
  context: QueryContext,
  base: string | undefined,
): Promise<ChangeImpact> {
  const { files, ...change } = await readChange(context, base);
  const all = files
    .flatMap(({ symbols }) => symbols)
    .sort((left, right) => URGENCY.indexOf(left.change) - URGENCY.indexOf(right.change))
    .map((symbol) => ({ ...symbol, subject: subjectOf(symbol) }));
  const unfollowed = all.filter(({ subject }) => subject).slice(MAX_SYMBOLS_FOLLOWED);
  for (const symbol of unfollowed) symbol.subject = undefined;
  // An edit to its imports can break a file too.
  const withoutSymbols = files
    .filter(({ symbols }) => symbols.length === 0)
    .map(({ path }) => ({ path }));

  const search = await findUsers(context, [...all, ...withoutSymbols]);
  const [impact, errors, inText] = await Promise.all([
    withTests(context, search),
    errorsOf(context, files, search),
    removedNamesInText(context, search.symbols),
  ]);
  for (const [at, symbol] of impact.symbols.entries()) symbol.inText = inText[at];
  const named = files.map(({ path, change }) => ({ path, change }));
  return { ...impact, ...change, files: named, errors, unfollowedCount: unfollowed.length };
}

/** One answer for each symbol. The name of one that has only moved is still right. */
async function removedNamesInText(
  context: QueryContext,
  symbols: SymbolToFollow[],
): Promise<(NameInText | undefined)[]> {
  const added = new Set(symbols.map(({ change, chunk }) => change === 'added' && chunk?.key));
  const found: (NameInText | undefined)[] = [];
  for (const { change, chunk, subject } of symbols) {
    const isGone = change === 'removed' && subject && chunk && !added.has(chunk.key);
    found.push(isGone ? await findNameInText(context, chunk.name) : undefined);
  }
  return found;
}

export async function impactOfSymbols(
  context: QueryContext,
  symbols: SymbolToFollow[],
): Promise<Impact> {
  return withTests(context, await findUsers(context, symbols));
}

export function subjectOf({
  path,
  chunk,
  change,
  isMember,
  isTest,
  usedAs,
  owner,
}: Omit<SymbolToFollow, 'subject'>): Subject | undefined {
  if (!chunk || isTest || !definesName(chunk) || chunk.kind === 'Module') return undefined;
  const { name } = chunk;
  if (change === 'removed' && !usedAs)
    return {
      name,
      definitions: [],
      owners: owner && [{ path, name: owner.name, line: owner.line }],
      gone: isMember ? 'member' : 'outermost',
    };
  return subjectAt(path, usedAs ?? chunk);
}

interface UserSearch {
  symbols: SymbolToFollow[];
  subjects: Subject[];
  users: FoundReferences | undefined;
}

async function findUsers(context: QueryContext, given: SymbolToFollow[]): Promise<UserSearch> {
  const symbols = given.toSorted((left, right) => Number(!left.subject) - Number(!right.subject));
  const followed = symbols.filter(({ subject }) => subject);
  // Every user of a new signature matters. Of a new body's users, the nearest are enough.
  const subjects = followed.map(({ subject, change }) => ({
    ...(subject as Subject),
    sampleSize:
      change === 'body' || change === 'added' ? sampleSizeFor(followed.length) : undefined,
  }));
  // Half of the time is kept for tests and errors.
  const deadline = (Date.now() + context.deadline) / 2;
  const users =
    subjects.length > 0
      ? await findReferences(
          { ...context, deadline, enough: MAX_USES_AT_ONCE },
          'holders',
          subjects,
          true,
        )
      : undefined;
  return { symbols, subjects, users };
}

async function withTests(
  context: QueryContext,
  { symbols, subjects, users }: UserSearch,
): Promise<Impact> {
  const tests = await findNearestTests(context, {
    places: symbols,
    subjects,
    users,
    limit: context.enough,
  });
  const {
    hits = [],
    filesLeft = 0,
    unparsed = [],
    isWhole = true,
    isExact = true,
    servers = [],
  } = users ?? {};
  return {
    symbols: symbols.map(({ subject: _, ...symbol }, at) => ({
      ...symbol,
      totals: users?.totals[at],
      isSampled: users?.isSampled[at],
    })),
    hits,
    tests: tests.files,
    hasAllTests: tests.isWhole,
    filesLeft,
    unparsed,
    isWhole,
    isExact,
    servers,
  };
}

/** A server checks the changed files, and then those that use or override a changed symbol. */
async function errorsOf(
  context: QueryContext,
  files: FileChange[],
  { users }: UserSearch,
): Promise<ChangeImpact['errors']> {
  const present = await pathsIn(context, 'project');
  const uses = (users?.hits ?? []).toSorted((left, right) => left.subject - right.subject);
  const relatives = users?.subjects.flatMap((each) => each.relatives) ?? [];
  const candidates = [...files, ...relatives, ...uses].filter(({ path }) => present.has(path));
  const changed = files.flatMap(({ path, change, before }) =>
    before !== undefined || change === 'added' ? { path, before } : [],
  );
  // What changed outside every symbol, such as an export, can break any importer.
  const withoutSymbol = files.filter(
    ({ path, symbols }) =>
      present.has(path) && (symbols.length === 0 || symbols.some(({ chunk }) => !chunk)),
  );
  const check = async (server: LanguageServer, own: { path: string }[]) => {
    const paths = new Set(own.map(({ path }) => path));
    for (const { path } of withoutSymbol
      .filter((file) => server.reads(file.path))
      .slice(0, MAX_IMPORTED_FILES)) {
      const { hits } = await findDependents(
        { ...context, enough: 2 * MAX_CHECKED_FILES },
        path,
        true,
      );
      for (const hit of hits) if (server.reads(hit.path)) paths.add(hit.path);
    }
    const checked = [...paths].slice(0, MAX_CHECKED_FILES);
    return {
      ...(await findNewErrors(server, checked, changed)),
      uncheckedCount: paths.size - checked.length,
    };
  };
  return Promise.all(
    [...byServer(context, candidates)].map(([definition, own]) =>
      consult(context, definition, (server) => check(server, own), Number.POSITIVE_INFINITY),
    ),
  );
}
