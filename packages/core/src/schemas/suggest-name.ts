import { distance } from 'fastest-levenshtein';
import { nameSome } from '../reply.ts';

const MAX_LISTED = 40;
const LEAST_PART_LENGTH = 3;

/** A sentence with the name that was probably meant, if one is a slip away or holds the given one. */
export function suggestName(given: string, names: string[]): string | undefined {
  const typed = given.slice(0, 100).toLowerCase();
  const isNear = ({ name, edits }: { name: string; edits: number }): boolean => {
    const own = name.toLowerCase();
    const shorter = Math.min(own.length, typed.length);
    if (shorter >= LEAST_PART_LENGTH && (own.includes(typed) || typed.includes(own))) return true;
    // Two swapped letters count as two edits.
    return edits <= Math.max(shorter > LEAST_PART_LENGTH ? 2 : 1, shorter / 3);
  };
  const [nearest] = names
    .map((name) => ({ name, edits: distance(typed, name.toLowerCase()) }))
    .filter(isNear)
    .sort((left, right) => left.edits - right.edits);
  return nearest && `The nearest is "${nearest.name}".`;
}

/** The name that was probably meant, or else those that there are. Empty if there are none. */
export function suggestOrList(given: string, names: string[]): string {
  if (names.length === 0) return '';
  return suggestName(given, names) ?? `Valid: ${nameSome(names, names.length, MAX_LISTED)}.`;
}
