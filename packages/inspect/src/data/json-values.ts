/** JSON values in which a number that a double cannot hold keeps its digits. */
import { HubError } from '@repohub/core';
import { isSafeNumber, LosslessNumber, parse } from 'lossless-json';

const MAX_DEPTH = 56;
const MAY_HAVE_LONG_NUMBER = /[\d.]{16}|\d[eE][+-]?\d{3}/;

export function isObject(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    !(value instanceof LosslessNumber)
  );
}

export function exactNumber(digits: string): number | LosslessNumber {
  return isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits);
}

/** `quick` is what `JSON.parse` made of the text, which is several times faster and nearly always exact. */
export function parseExactly(text: string, quick: unknown): unknown {
  if (!MAY_HAVE_LONG_NUMBER.test(text)) return quick;
  forReply(quick, () => undefined);
  return parse(text, null, {
    parseNumber: exactNumber,
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

/** Long numbers become strings, since a client's JSON parser would round them. */
export function forReply(value: unknown, onLongNumber: () => void, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof LosslessNumber) {
    onLongNumber();
    return value.value;
  }
  if (depth >= MAX_DEPTH) {
    throw new HubError(
      'limit_exceeded',
      `A record nests more than ${MAX_DEPTH} deep. Read a part of it, or its text.`,
    );
  }
  if (Array.isArray(value)) return value.map((each) => forReply(each, onLongNumber, depth + 1));
  const entries = Object.entries(value).map(([key, each]) => [
    key,
    forReply(each, onLongNumber, depth + 1),
  ]);
  return Object.fromEntries(entries);
}

export function pointerSteps(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** A key of the record; else a path in it, as `user.tags.0` or `/user/tags/0`. Undefined if absent. */
export function fieldReader(field: string): (record: unknown) => unknown {
  const steps = field.startsWith('/')
    ? pointerSteps(field)
    : field.replace(/\[(\d+)\]/g, '.$1').split('.');
  return (record) => {
    const own = member(record, field);
    return own !== undefined ? own : steps.reduce(member, record);
  };
}

function member(value: unknown, key: string): unknown {
  if (Array.isArray(value)) return /^\d+$/.test(key) ? value[Number(key)] : undefined;
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}
