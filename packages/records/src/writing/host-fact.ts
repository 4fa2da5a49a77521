import { checkCharacters, invalid, normalTime } from '../fields.ts';
import type { Payload } from '../payloads.ts';
import type { MemoInput } from '../tools/inputs.ts';

const ALIAS = /^[a-z0-9][a-z0-9._-]{0,127}$/;
const MAX_NAME_LENGTH = 128;
const MAX_ENTRY_LENGTH = 1024;

export function hostPayloadOf(host: NonNullable<MemoInput['host']>): Payload<'memo'>['host'] {
  const alias = host.alias.trim().toLowerCase();
  if (!ALIAS.test(alias)) {
    throw invalid(
      'host.alias must start with a letter or digit, and have up to 128 of those, ".", "_" and "-".',
    );
  }
  return {
    alias,
    role: filled('host.role', host.role, MAX_NAME_LENGTH),
    os: filled('host.os', host.os, MAX_NAME_LENGTH),
    tier: host.tier,
    services: distinct('host.services', host.services),
    paths: distinct('host.paths', host.paths),
    confirmed_at: normalTime('host.confirmed_at', host.confirmed_at),
  };
}

function filled(field: string, given: string, limit: number): string {
  const text = given.trim();
  if (text === '') throw invalid(`${field} must not be blank.`);
  checkCharacters(field, text, limit);
  return text;
}

/** Null says that the list is unknown, where an empty one says that there is nothing. */
function distinct(field: string, given: string[] | undefined): string[] | null {
  if (!given) return null;
  const entries = given.map((entry, index) =>
    filled(`${field}[${index}]`, entry, MAX_ENTRY_LENGTH),
  );
  const repeat = entries.findIndex((entry, index) => entries.indexOf(entry) < index);
  if (repeat >= 0) throw invalid(`${field}[${repeat}] repeats an earlier entry.`);
  return entries;
}
