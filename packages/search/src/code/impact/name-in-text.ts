/** Where a name stands outside code. A template or a look-up by name may use it there, unseen by any compiler. */
import {
  filesMatching,
  gather,
  isShortOfTime,
  type QueryContext,
  sourceFirst,
} from '../navigation/mentions.ts';
import type { TextMention } from '../navigation/scan-files.ts';
import { keyOf } from '../references/marks.ts';

const MAX_COUNTED = 200;
const MAX_PLACES = 5;
/** A string can break a program, and so comes first. */
const URGENCY: TextMention['within'][] = ['string', 'comment', 'document'];

/** Lines of strings, comments and files that are no code. */
export interface NameInText {
  count: number;
  /** The first few, as `path:line`. A string's has ` (string)` after it. */
  places: string[];
  /** Not every file was read. */
  is_lower_bound?: true;
}

/** Undefined if it stands nowhere. `edited` has the keys of positions that do not count. */
export async function findNameInText(
  given: QueryContext,
  name: string,
  edited: ReadonlySet<string> = new Set(),
): Promise<NameInText | undefined> {
  if (isShortOfTime(given)) return { count: 0, places: [], is_lower_bound: true };
  const context = { ...given, filters: { ...given.filters, hidden: true }, enough: MAX_COUNTED };
  const files = await filesMatching(context, { text: name, isRegex: false, caseSensitive: true });
  const { hits, filesLeft, isWhole } = await gather(
    context,
    { ...files, paths: sourceFirst(files.paths) },
    (job) => context.parsers.run('textMentionsIn', { ...job, name }, context.deadline),
  );
  const lines = new Map<string, string>();
  hits.sort((left, right) => URGENCY.indexOf(left.within) - URGENCY.indexOf(right.within));
  for (const { path, line, within } of hits.filter((hit) => !edited.has(keyOf(hit)))) {
    const place = `${path}:${line}`;
    if (!lines.has(place)) lines.set(place, within === 'string' ? `${place} (string)` : place);
  }
  const isExact = isWhole && filesLeft === 0 && hits.length < MAX_COUNTED;
  if (isExact && lines.size === 0) return undefined;
  const places = [...lines.values()].slice(0, MAX_PLACES);
  return { count: lines.size, places, is_lower_bound: !isExact || undefined };
}
