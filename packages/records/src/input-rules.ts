/** The rules for arguments that reads and writes share. A refusal names the field and what it found. */

import { HubError } from '@repohub/core';
import * as z from 'zod';

const TOPIC_KEY = /^[a-z0-9][a-z0-9._/-]{0,127}$/;

export const recordId = z.string().max(160).optional();
export const revisionNumber = z.int().min(0).optional();

const RFC_3339 = z.iso.datetime({ offset: true });
const TIME_RULE = 'must be an RFC 3339 time with a zone, such as 2026-01-31T09:00:00Z';

/** Also reads a space for the T, and an offset with no colon, as `date` writes them. */
export const timeField = z
  .string()
  .trim()
  .toUpperCase()
  .transform((text) => text.replace(' ', 'T').replace(/([+-]\d\d)(\d\d)$/, '$1:$2'))
  .refine(isSortableTime, TIME_RULE);

/** An offset can carry a time into a year that would not sort as text. */
function isSortableTime(text: string): boolean {
  return RFC_3339.safeParse(text).success && /^\d{4}-/.test(new Date(text).toISOString());
}

export function invalid(message: string): HubError {
  return new HubError('invalid_argument', message);
}

export function parseTime(field: string, given: string): Date {
  const parsed = timeField.safeParse(given);
  if (parsed.success) return new Date(parsed.data);
  throw invalid(`${field} ${TIME_RULE}.`);
}

/** The time in UTC, without milliseconds if they are zero. */
export function normalTime(field: string, given: string): string {
  return parseTime(field, given).toISOString().replace('.000Z', 'Z');
}

export function parseTopicKey(given: string): string {
  const key = given.trim().toLowerCase();
  if (TOPIC_KEY.test(key)) return key;
  throw invalid(
    'topic_key must start with a letter or digit, and have up to 128 of a-z, 0-9, ".", "_", "/" and "-".',
  );
}

export function checkCharacters(field: string, text: string, limit: number): void {
  const count = text.length > limit ? [...text].length : text.length;
  if (count > limit) throw invalid(`${field} has ${count} characters; the limit is ${limit}.`);
}
