/** The rules for arguments, and for what a record may hold. A refusal names the field and what it found. */

import { HubError, jsonBytes } from '@repohub/core';
import * as z from 'zod';
import type { Revision } from './record.ts';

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

export const MAX_PAYLOAD_BYTES = 64 * 1024;
const MAX_TEXT_BYTES = 32 * 1024;
const MAX_REFS = 128;
const MAX_REF_BYTES = 1024;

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

/** Checks a record as it would be after the write, since an update brings only some of its fields. */
export function checkBudgets(content: Pick<Revision, 'payload' | 'evidenceRefs'>): void {
  const { payload, evidenceRefs } = content;
  checkTexts(payload);
  checkLists({ ...payload, evidence_refs: evidenceRefs });
  checkPayloadSize(payload);
}

export function checkPayloadSize(payload: object): void {
  const bytes = jsonBytes(payload);
  if (bytes <= MAX_PAYLOAD_BYTES) return;
  const message = `The payload has ${bytes} bytes as JSON; the limit is ${MAX_PAYLOAD_BYTES}.`;
  throw new HubError('limit_exceeded', message);
}

function checkTexts(payload: object): void {
  const sizes = Object.entries(payload)
    .filter(([, value]) => typeof value === 'string')
    .map(([field, text]) => ({ field, bytes: Buffer.byteLength(text) }))
    .sort((left, right) => right.bytes - left.bytes);
  const total = sizes.reduce((sum, { bytes }) => sum + bytes, 0);
  if (total <= MAX_TEXT_BYTES) return;
  throw invalid(
    `The text fields have ${total} UTF-8 bytes together, ${sizes[0]?.bytes} of them in ` +
      `${sizes[0]?.field}; the limit is ${MAX_TEXT_BYTES}.`,
  );
}

function checkLists(fields: object): void {
  const filled: string[] = [];
  let total = 0;
  for (const [field, value] of Object.entries(fields)) {
    const entries = Array.isArray(value) ? value.filter((entry) => typeof entry === 'string') : [];
    for (const [index, entry] of entries.entries()) {
      const bytes = Buffer.byteLength(entry);
      if (bytes <= MAX_REF_BYTES) continue;
      throw invalid(`${field}[${index}] has ${bytes} UTF-8 bytes; the limit is ${MAX_REF_BYTES}.`);
    }
    if (entries.length > 0) filled.push(field);
    total += entries.length;
  }
  if (total <= MAX_REFS) return;
  throw invalid(`${filled.join(', ')} have ${total} entries together; the limit is ${MAX_REFS}.`);
}
