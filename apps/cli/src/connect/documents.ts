/** A host's settings as plain values, which a set-up changes in place. */
import { HubError, isRecord } from '@repohub/core';

export type Table = Record<string, unknown>;
export type Edit = (document: Table) => void;

/** Changes the table under `key`, which is made if need be and dropped if this empties it. */
export function editTable(parent: Table, key: string, edit: Edit): void {
  const table = parent[key] ?? {};
  if (!isRecord(table)) throw unexpected(key, 'a table of settings');
  const wasFilled = Object.keys(table).length > 0;
  edit(table);
  if (Object.keys(table).length > 0) parent[key] = table;
  else if (wasFilled) delete parent[key];
}

/**
 * Replaces our items in a list with `wanted`, at the index of the first. If it is undefined, they
 * are removed.
 */
export function placeItem(
  parent: Table,
  key: string,
  isOurs: (item: unknown) => boolean,
  wanted: unknown,
): void {
  const list = parent[key] ?? [];
  if (!Array.isArray(list)) throw unexpected(key, 'a list');
  const place = list.findIndex(isOurs);
  const items = list.filter((item) => !isOurs(item));
  if (wanted !== undefined) items.splice(place < 0 ? items.length : place, 0, wanted);
  if (items.length > 0) parent[key] = items;
  else if (list.length > 0) delete parent[key];
}

function unexpected(key: string, shape: string): HubError {
  return new HubError('invalid_argument', `"${key}" is not ${shape}`);
}
