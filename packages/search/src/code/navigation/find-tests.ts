/** Follows a symbol's users, and theirs, until they are tests. */
import type { Basis, Reference } from '../references/describer.ts';
import type { Subject } from '../references/referent.ts';
import type { Chunk } from '../symbols/outline.ts';
import { type FoundReferences, findReferences, isShortOfTime } from './find-references.ts';
import type { Gathered, QueryContext } from './mentions.ts';

const MAX_DISTANCE = 4;
const MAX_SYMBOLS_AT_ONCE = 100;
const MAX_USES_AT_ONCE = 3000;

export interface ReachingTest extends Pick<Reference, 'path' | 'line' | 'text'> {
  chunk: Chunk;
  /** `resolved` if each step on the way was. */
  basis: Basis;
  /** The symbols between the test and the subject, from the test's side. */
  through: string[];
}

type Step = Subject & Pick<ReachingTest, 'basis' | 'through'>;

/** The nearest come first. */
export async function findTests(
  context: QueryContext,
  subject: Subject,
): Promise<Gathered<ReachingTest> & Pick<FoundReferences, 'subjects'>> {
  const seen = new Set<string>();
  const hits: ReachingTest[] = [];
  const rounds: FoundReferences[] = [];
  let steps: Step[] = [{ ...subject, basis: 'resolved', through: [] }];
  let isWhole = true;
  while (steps.length > 0 && rounds.length < MAX_DISTANCE && hits.length < context.enough) {
    const found = await findReferences({ ...context, enough: MAX_USES_AT_ONCE }, 'holders', steps);
    rounds.push(found);
    const next: Step[] = [];
    for (const { path, line, text, holder, ...use } of found.hits) {
      const from = steps[use.subject] as Step;
      const id = `${path}#${holder?.chunk.key}`;
      if (!holder || seen.has(id)) continue;
      seen.add(id);
      const { chunk } = holder;
      const basis = use.basis === 'resolved' ? from.basis : 'name';
      const place = { path, name: chunk.name, line: chunk.line };
      if (holder.isTest) hits.push({ path, line, text, chunk, basis, through: from.through });
      else
        next.push({
          name: chunk.name,
          definitions: [place],
          basis,
          through: [chunk.key, ...from.through],
        });
    }
    if (found.filesLeft > 0 || isShortOfTime(context)) {
      isWhole &&= next.length === 0;
      break;
    }
    isWhole &&= next.length <= MAX_SYMBOLS_AT_ONCE && found.hits.length < MAX_USES_AT_ONCE;
    steps = next.slice(0, MAX_SYMBOLS_AT_ONCE);
  }
  return {
    hits: hits.sort(
      (left, right) => Number(left.basis === 'name') - Number(right.basis === 'name'),
    ),
    filesLeft: rounds.at(-1)?.filesLeft ?? 0,
    unparsed: [...new Set(rounds.flatMap(({ unparsed }) => unparsed))],
    isWhole: isWhole && rounds.every((round) => round.isWhole),
    subjects: rounds[0]?.subjects ?? [],
  };
}
