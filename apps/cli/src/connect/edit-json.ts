import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '@repohub/core';
import {
  type JsonArray,
  type JsonObject,
  type JsonValue,
  type Node,
  parseStrict,
} from 'jsonc-morph';
import stripJsonComments from 'strip-json-comments';
import type { Edit, Table } from './documents.ts';
import { SERVER_NAME } from './set-up.ts';

const JSONC = { allowComments: true, allowTrailingCommas: true };

export function readJson(text: string): Table {
  const value: unknown = JSON.parse(
    stripJsonComments(text, { trailingCommas: true }).trim() || '{}',
  );
  if (isRecord(value)) return value;
  throw new Error('it does not hold an object');
}

/** Rewrites only the values that the edit changes, so comments and layout stay. */
export function editJson(text: string, edit: Edit): string {
  const before = readJson(text);
  const after = structuredClone(before);
  edit(after);
  if (isDeepStrictEqual(before, after)) return text;
  const root = parseStrict(text, JSONC);
  patchObject(root.asObjectOrForce(), before, after);
  return root.toString();
}

function patchObject(node: JsonObject, before: Table, after: Table): void {
  for (const key of Object.keys(before)) {
    if (!Object.hasOwn(after, key)) removeKey(node, key, before[key]);
  }
  for (const [key, value] of Object.entries(after)) {
    const earlier = before[key];
    if (!Object.hasOwn(before, key)) node.append(key, value as JsonValue);
    else if (isRecord(earlier) && isRecord(value))
      patchObject(node.getIfObjectOrThrow(key), earlier, value);
    else if (Array.isArray(earlier) && Array.isArray(value))
      patchArray(node.getIfArrayOrThrow(key), earlier, value);
    else if (!isDeepStrictEqual(earlier, value)) node.getOrThrow(key).setValue(value as JsonValue);
  }
}

/** A list or table of the person's that held only ours is emptied in place, if they have a comment in it. */
function removeKey(node: JsonObject, key: string, value: unknown): void {
  const property = node.getOrThrow(key);
  const hasComment = property
    .valueOrThrow()
    .children()
    .some((child: Node) => child.isComment());
  if (key === SERVER_NAME || !hasComment) property.remove();
  else if (Array.isArray(value)) patchArray(node.getIfArrayOrThrow(key), value, []);
  else patchObject(node.getIfObjectOrThrow(key), value as Table, {});
}

function patchArray(node: JsonArray, before: unknown[], after: unknown[]): void {
  const elements = node.elements();
  const kept: unknown[] = [];
  before.forEach((item, at) => {
    if (after.some((other) => isDeepStrictEqual(item, other))) kept.push(item);
    else elements[at].remove();
  });
  after.forEach((item, at) => {
    if (isDeepStrictEqual(kept[at], item)) return;
    node.insert(at, item as JsonValue);
    kept.splice(at, 0, item);
  });
}
