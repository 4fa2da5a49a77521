/**
 * Text that every match must contain. Literals are folded (see `foldText`), so a requirement holds
 * for either case, and only ever rules text out.
 */
export type Requirement =
  { kind: 'literal'; text: string } | { kind: 'all' | 'any'; parts: Requirement[] };

export const NOTHING_REQUIRED: Requirement = { kind: 'all', parts: [] };

/** The only two characters outside ASCII that match an ASCII letter when case is ignored. */
export const LONG_S = '\u017F';
export const KELVIN_SIGN = '\u212A';

/** Lowers ASCII letters, and turns their two non-ASCII twins into them. */
export function foldText(text: string): string {
  const lowered = text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  return lowered.replaceAll(LONG_S, 's').replaceAll(KELVIN_SIGN, 'k');
}

function requiresNothing(requirement: Requirement): boolean {
  return requirement.kind === 'all' && requirement.parts.length === 0;
}

export function literal(text: string): Requirement {
  return text === '' ? NOTHING_REQUIRED : { kind: 'literal', text };
}

export function allOf(requirements: Requirement[]): Requirement {
  const parts = requirements.flatMap((part) => (part.kind === 'all' ? part.parts : [part]));
  return parts.length === 1 ? (parts[0] as Requirement) : { kind: 'all', parts };
}

export function anyOf(requirements: Requirement[]): Requirement {
  if (requirements.some(requiresNothing)) return NOTHING_REQUIRED;
  const parts = requirements.flatMap((part) => (part.kind === 'any' ? part.parts : [part]));
  return parts.length === 1 ? (parts[0] as Requirement) : { kind: 'any', parts };
}

const MAX_NEEDLES = 64;
const MAX_FURTHER_NEEDLES = 2;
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

/** The other literals that every match holds, the longest first. */
export function furtherNeedlesOf(requirement: Requirement, needles: string[]): string[] {
  const parts = requirement.kind === 'all' ? requirement.parts : [];
  return parts
    .flatMap((part) => (part.kind === 'literal' && !needles.includes(part.text) ? part.text : []))
    .sort((left, right) => right.length - left.length)
    .slice(0, MAX_FURTHER_NEEDLES);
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
