/** Follows the users of some symbols, and theirs, until they are tests. */

import { roleOfPath } from '../ranking/roles.ts';
import type { Reference } from '../references/describer.ts';
import type { Basis } from '../references/marks.ts';
import type { Subject } from '../references/referent.ts';
import type { Chunk } from '../symbols/outline.ts';
import { type FoundReferences, findReferences } from './find-references.ts';
import { type Gathered, isShortOfTime, type QueryContext } from './mentions.ts';
import { inTurns, sampleSizeFor, subjectAt } from './nearest-mentions.ts';

const MAX_DISTANCE = 6;
const MAX_SYMBOLS_AT_ONCE = { thorough: 100, quick: 12 };
export const MAX_USES_AT_ONCE = 3000;

export interface ReachingTest extends Pick<Reference, 'path' | 'line' | 'text'> {
  chunk: Chunk;
  /** False for other code of a test's file, such as its set-up. */
  isTest: boolean;
  /** `resolved` if each step on the way was. */
  basis: Basis;
  /** The symbols between the test and the subject, from the test's side. */
  through: string[];
  /** The index of the subject. */
  subject: number;
}

export interface TestSearch {
  subjects: Subject[];
  /** Whether a subject has tests enough, so that no further ones need be looked for. */
  hasEnough(tests: ReachingTest[]): boolean;
  /** Only the nearest users of each step are followed, and fewer steps at once. */
  isQuick?: boolean;
  /** The subjects' own users, if they are known already. */
  users?: FoundReferences;
}

type Step = Subject & Pick<ReachingTest, 'basis' | 'through' | 'subject'>;

/** The nearest come first. */
export async function findTests(
  context: QueryContext,
  { subjects, hasEnough, isQuick, users }: TestSearch,
): Promise<Gathered<ReachingTest> & Pick<FoundReferences, 'subjects'>> {
  const walk = new Walk();
  const rounds: FoundReferences[] = [];
  let steps = subjects.map(
    (each, subject): Step => ({ ...each, basis: 'resolved', through: [], subject }),
  );
  let isWhole = true;
  while (steps.length > 0 && rounds.length < MAX_DISTANCE) {
    const found =
      (rounds.length === 0 && users) ||
      (await findReferences({ ...context, enough: MAX_USES_AT_ONCE }, 'holders', steps));
    rounds.push(found);
    const further = walk.follow(steps, found);
    const isDone = subjects.map((_, at) =>
      hasEnough(walk.tests.filter(({ subject }) => subject === at)),
    );
    const next = further.filter(({ subject }) => !isDone[subject]).sort(sureFirst);
    if (found.filesLeft > 0 || isShortOfTime(context)) {
      isWhole &&= next.length === 0;
      break;
    }
    const most = MAX_SYMBOLS_AT_ONCE[isQuick ? 'quick' : 'thorough'];
    isWhole &&= isQuick || (next.length <= most && found.hits.length < MAX_USES_AT_ONCE);
    const chosen = inTurns(
      subjects.map((_, at) => next.filter(({ subject }) => subject === at)),
    ).slice(0, most);
    steps = chosen.map((step) => ({
      ...step,
      sampleSize: isQuick ? sampleSizeFor(2 * chosen.length) : undefined,
    }));
  }
  return {
    hits: walk.tests.sort(sureFirst),
    filesLeft: rounds.at(-1)?.filesLeft ?? 0,
    unparsed: [...new Set(rounds.flatMap(({ unparsed }) => unparsed))],
    isWhole: isWhole && rounds.every((round) => round.isWhole),
    subjects: rounds[0]?.subjects ?? [],
  };
}

function sureFirst(left: { basis: Basis }, right: { basis: Basis }): number {
  return Number(left.basis === 'name') - Number(right.basis === 'name');
}

class Walk {
  readonly tests: ReachingTest[] = [];
  /** A symbol is followed once, for the subject that reaches it first. A test counts for each. */
  private readonly seen = new Set<string>();

  /** Notes the tests among the users, and gives the other users as the next steps. */
  follow(steps: Step[], found: FoundReferences): Step[] {
    const next: Step[] = [];
    const add = (from: Step, path: string, chunk: Chunk, basis: Basis): void => {
      if (!this.isNew(`${path}#${chunk.key}`)) return;
      const through = [chunk.key, ...from.through];
      next.push({ ...subjectAt(path, chunk), basis, through, subject: from.subject });
    };
    for (const { path, line, text, holder, enclosing, use, ...hit } of found.hits) {
      const from = steps[hit.subject] as Step;
      const basis = hit.basis === 'name' ? 'name' : from.basis;
      const { chunk = enclosing, isTest = false } = holder ?? {};
      const isAmongTests = isTest || (use !== 'import' && roleOfPath(path) === 'test');
      const { through, subject } = from;
      if (isAmongTests && this.isNew(`${subject} ${path}#${chunk.key}`))
        this.tests.push({ path, line, text, chunk, isTest, basis, through, subject });
      if (holder && !isTest) add(from, path, chunk, basis);
    }
    // The language or a library calls such a member, so whatever has its type may reach it.
    for (const [at, { owner }] of found.subjects.entries()) {
      const { compiler = 0, resolved = 0 } = found.totals[at] ?? {};
      if (owner && compiler + resolved === 0 && this.isNew(`${owner.path}#${owner.name}`)) {
        const from = steps[at] as Step;
        next.push({
          ...from,
          name: owner.name,
          definitions: [owner],
          owners: [],
          through: [owner.name, ...from.through],
        });
      }
    }
    return next;
  }

  private isNew(id: string): boolean {
    return this.seen.size < this.seen.add(id).size;
  }
}
