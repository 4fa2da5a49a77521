import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '@repohub/core';
import { parse } from 'smol-toml';
import type { Edit, Table } from './documents.ts';
import { type KeyPath, TomlText, valueAt } from './toml-text.ts';

export function readToml(text: string): Table {
  return structuredClone(parse(text, { integersAsBigInt: 'asNeeded' }));
}

/** Rewrites only the lines whose values the edit changes, so comments and layout stay. */
export function editToml(text: string, edit: Edit): string {
  const before = readToml(text);
  const wanted = readToml(text);
  edit(wanted);
  const toml = new TomlText(text, wanted);
  patch(toml, [], before, wanted);
  if (isDeepStrictEqual(withoutEmptyTables(readToml(toml.text)), withoutEmptyTables(wanted)))
    return toml.text;
  throw new Error('its layout cannot be changed safely, so take out what names repohub yourself');
}

function patch(toml: TomlText, path: KeyPath, before: unknown, after: unknown): void {
  if (isDeepStrictEqual(before, after)) return;
  if (after === undefined) toml.remove(path);
  else if (isRecord(after) && (isRecord(before) || before === undefined))
    patchTable(toml, path, before ?? {}, after);
  else if (isTableList(after) && !toml.isInline(path))
    patchTableList(toml, path, (before ?? []) as unknown[], after);
  else toml.set(path);
}

function patchTable(toml: TomlText, path: KeyPath, before: Table, after: Table): void {
  if (toml.isInline(path)) {
    toml.set(path);
    return;
  }
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)]))
    patch(toml, [...path, key], before[key], after[key]);
}

/** New items go at the end, because a `[[header]]` can only append to a list. */
function patchTableList(toml: TomlText, path: KeyPath, before: unknown[], after: unknown[]): void {
  const isIn = (list: unknown[], item: unknown): boolean =>
    list.some((other) => isDeepStrictEqual(other, item));
  const added = after.filter((item) => !isIn(before, item));
  for (let at = before.length - 1; at >= 0; at--)
    if (!isIn(after, before[at])) toml.remove([...path, at]);
  for (const item of added) toml.appendItem(path, item as Table);
  const list = valueAt(toml.wanted, path) as unknown[];
  list.sort((left, right) => Number(added.includes(left)) - Number(added.includes(right)));
}

function isTableList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > 0 && value.every(isRecord);
}

function withoutEmptyTables(document: Table): Table {
  return Object.fromEntries(
    Object.entries(document).filter(([, value]) => !isDeepStrictEqual(value, {})),
  );
}
