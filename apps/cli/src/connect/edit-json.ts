import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '@repohub/core';
import { parseJsonc } from '@repohub/core/jsonc';
import type { JSONPath } from 'jsonc-parser';
import type { Edit, Table } from './documents.ts';
import { JsonText } from './json-text.ts';
import { SERVER_NAME } from './set-up.ts';

export function readJson(text: string): Table {
  const value = parseJsonc(text);
  if (isRecord(value)) return value;
  throw new Error('it does not hold an object');
}

/** Rewrites only the values that the edit changes, so comments and layout stay. */
export function editJson(text: string, edit: Edit): string {
  const before = readJson(text);
  const after = readJson(text);
  edit(after);
  if (isDeepStrictEqual(before, after)) return text;
  const json = new JsonText(text);
  patch(json, [], before, after);
  return json.text;
}

function patch(json: JsonText, path: JSONPath, before: unknown, after: unknown): void {
  if (isDeepStrictEqual(before, after)) return;
  if (isRecord(before) && isRecord(after)) patchObject(json, path, before, after);
  else if (Array.isArray(before) && Array.isArray(after)) patchList(json, path, before, after);
  else json.replace(path, after);
}

function patchObject(json: JsonText, path: JSONPath, before: Table, after: Table): void {
  for (const [key, value] of Object.entries(after)) {
    if (Object.hasOwn(before, key)) patch(json, [...path, key], before[key], value);
    else json.insert(path, key, value);
  }
  for (const [key, value] of Object.entries(before)) {
    if (Object.hasOwn(after, key)) continue;
    // An object or list that holds a person's comment is emptied, so that the comment stays.
    if (key !== SERVER_NAME && json.hasComment([...path, key]))
      patch(json, [...path, key], value, Array.isArray(value) ? [] : {});
    else json.remove([...path, key]);
  }
}

function patchList(json: JsonText, path: JSONPath, before: unknown[], after: unknown[]): void {
  const kept: unknown[] = [];
  for (const item of before) {
    if (after.some((other) => isDeepStrictEqual(item, other))) kept.push(item);
    else json.remove([...path, kept.length]);
  }
  after.forEach((item, at) => {
    if (isDeepStrictEqual(kept[at], item)) return;
    json.insert(path, at, item);
    kept.splice(at, 0, item);
  });
}
