import { HubError, jsonBytes } from '@repohub/core';
import { invalid } from '../input-rules.ts';
import type { Revision } from '../record.ts';

export const MAX_PAYLOAD_BYTES = 64 * 1024;
const MAX_TEXT_BYTES = 32 * 1024;
const MAX_REFS = 128;
const MAX_REF_BYTES = 1024;

/** Checks a record as it would be after the write, since an update brings only some of its fields. */
export function checkBudgets({
  payload,
  evidenceRefs,
}: Pick<Revision, 'payload' | 'evidenceRefs'>): void {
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
