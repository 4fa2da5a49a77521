import * as z from 'zod';
import { HubError } from './errors.ts';

export const DEFAULT_ITEM_LIMIT = 50;
export const DEFAULT_BYTE_LIMIT = 65_536;
export const DEFAULT_TIME_LIMIT_MS = 5000;

export const MAX_DEPTH = 64;

/** Refuses nesting deep enough to overflow the stack of whatever handles the value next. */
export function checkDepth(value: unknown, depth = 0): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth >= MAX_DEPTH) {
    throw new HubError('limit_exceeded', `The values nest more than ${MAX_DEPTH} deep.`);
  }
  for (const inner of Object.values(value)) checkDepth(inner, depth + 1);
}

/** A count with a ceiling. Handlers treat zero like an absent value, as RepoPlane does. */
export function limitField(maximum: number): z.ZodOptional<z.ZodInt> {
  return z.int().min(0).max(maximum).optional();
}

/** The arguments of every tool that answers with a list. */
export const pagingFields = {
  item_limit: limitField(500).describe('The most items on a page; 50 if not given.'),
  byte_limit: limitField(1_048_576).describe(
    'The most bytes of JSON on a page; 65,536 if not given.',
  ),
  time_limit_ms: limitField(30_000).describe(
    'When to stop and return what was found; 5,000 if not given.',
  ),
  cursor: z
    .string()
    .max(256)
    .optional()
    .describe(
      '`next_cursor` of the previous page. Other arguments, but for limits, are then unused.',
    ),
};
