import { isDeepStrictEqual } from 'node:util';
import { parse, patch } from '@decimalturn/toml-patch';
import { parse as parseStrictly } from 'smol-toml';
import type { Edit, Table } from './documents.ts';

/** Deeper than any table of a host's, so that new tables get headers. */
const INLINE_FROM_DEPTH = 4;

export function readToml(text: string): Table {
  return structuredClone(parseStrictly(text, { integersAsBigInt: 'asNeeded' }));
}

/** Rewrites only the values that the edit changes, so comments and layout stay. */
export function editToml(text: string, edit: Edit): string {
  const before = readToml(text);
  const wanted = readToml(text);
  edit(wanted);
  if (isDeepStrictEqual(before, wanted)) return text;

  // Its own values remember how their numbers and dates were spelled.
  const document = parse(text);
  edit(document);
  const patched = patch(text, document, { inlineTableStart: INLINE_FROM_DEPTH });
  if (isDeepStrictEqual(withoutEmptyTables(readToml(patched)), withoutEmptyTables(wanted)))
    return patched;
  throw new Error('its layout cannot be changed safely');
}

/** Adds a table's header at the end, where a person would put it, if the text allows that. */
export function withHeader(text: string, name: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const gap = text === '' ? '' : newline.repeat(text.endsWith('\n') ? 1 : 2);
  const extended = `${text}${gap}[${name}]${newline}`;
  try {
    readToml(extended);
    return extended;
  } catch {
    // The table is there already, or its parent is an inline one.
    return text;
  }
}

function withoutEmptyTables(document: Table): Table {
  const isEmpty = (value: unknown): boolean => isDeepStrictEqual(value, {});
  return Object.fromEntries(Object.entries(document).filter(([, value]) => !isEmpty(value)));
}
