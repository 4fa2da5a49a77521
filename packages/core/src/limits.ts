import * as z from 'zod';
import { HubError } from './errors.ts';

export const DEFAULT_ITEM_LIMIT = 50;
export const MAX_ITEM_LIMIT = 500;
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

/**
 * A count with a ceiling. Handlers treat zero like an absent value, as RepoPlane does, so they
 * apply `usual` themselves, and the schema only tells of it.
 */
export function limitField(maximum: number, usual?: number): z.ZodOptional<z.ZodInt> {
  const field = z.int().min(0).max(maximum).optional();
  return usual === undefined ? field : field.meta({ default: usual });
}

/** The arguments of every tool that answers with a list. */
export const pagingFields = {
  item_limit: limitField(MAX_ITEM_LIMIT, DEFAULT_ITEM_LIMIT).describe('Items on a page.'),
  byte_limit: limitField(1_048_576, DEFAULT_BYTE_LIMIT).describe('Bytes of JSON on a page.'),
  time_limit_ms: limitField(30_000, DEFAULT_TIME_LIMIT_MS).describe(
    'When to stop and return what was found.',
  ),
  cursor: z
    .string()
    .max(256)
    .optional()
    .describe(
      'Alone, gives the next page. It is `next_cursor` of the previous one; only limits may go with it.',
    ),
};
