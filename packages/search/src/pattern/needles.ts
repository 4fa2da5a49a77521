import type { Requirement } from './requirement.ts';

const MAX_NEEDLES = 64;
export const MAX_NEEDLE_BYTES = 256;

/** Past this length a literal is rare enough, and fewer needles matter more than longer ones. */
const SELECTIVE_LENGTH = 12;
const USEFUL_SHARED_LENGTH = 5;

/** Literals of which every matching line holds at least one; none if there is no such short list. */
export function chooseNeedles(requirement: Requirement): string[] {
  if (requirement.kind === 'literal') return [requirement.text];

  const choices = requirement.parts.map(chooseNeedles);
  if (requirement.kind === 'all') {
    return choices.reduce((best, next) => (worth(next) > worth(best) ? next : best), []);
  }
  if (choices.some((choice) => choice.length === 0)) return [];
  const needles = [...new Set(choices.flat())];
  const shared = sharedPrefix(needles);
  if (shared.length >= USEFUL_SHARED_LENGTH) return [shared];
  return needles.length <= MAX_NEEDLES ? needles : [];
}

export function shortestLength(needles: string[]): number {
  if (needles.length === 0) return 0;
  return Math.min(...needles.map((needle) => Buffer.byteLength(needle)));
}

/** Each needle costs a pass over the text. */
function worth(needles: string[]): number {
  if (needles.length === 0) return Number.NEGATIVE_INFINITY;
  return Math.min(shortestLength(needles), SELECTIVE_LENGTH) - Math.log2(needles.length);
}

function sharedPrefix(needles: string[]): string {
  let prefix = '';
  for (const character of needles[0] ?? '') {
    if (!needles.every((needle) => needle.startsWith(prefix + character))) break;
    prefix += character;
  }
  return prefix;
}
