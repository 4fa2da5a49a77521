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
