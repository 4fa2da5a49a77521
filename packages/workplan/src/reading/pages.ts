/**
 * A cursor holds a position, not a snapshot. Tasks and events keep their positions for good, so
 * paging gives each once even while the plan changes, and across a restart.
 */
import { HubError, jsonBytes, sha256Hex } from '@repohub/core';

export const DEFAULT_PAGE_BYTES = 16_384;
/** Room for the cursor, which is added last. */
const CURSOR_BYTES = 80;

export interface Cursor {
  subject: string;
  view: string;
  position: number;
  /** For the history of one task. */
  taskID?: string;
}

export function formatCursor(
  { subject, view, position, taskID = '' }: Cursor,
  owner: string,
): string {
  const body = `${subject}.${view}.${position}.${taskID}`;
  return `${body}.${checksumOf(body, owner)}`;
}

export function parseCursor(cursor: string, owner: string, views: string[]): Cursor {
  const [subject = '', view = '', position = '', taskID] = cursor.split('.');
  const parsed = { subject, view, position: Number(position), taskID };
  if (views.includes(view) && /^\d+$/.test(position) && formatCursor(parsed, owner) === cursor)
    return parsed;
  throw new HubError(
    'cursor_invalid',
    'cursor is not one that this caller was given. Pass next_cursor unchanged, or leave it out.',
  );
}

function checksumOf(body: string, owner: string): string {
  return sha256Hex(`${owner} ${body}`).slice(0, 8);
}

export function tooSmall(needed: number): HubError {
  return new HubError('limit_exceeded', `byte_limit is too small; this reply needs ${needed}.`);
}

/** The first items that fit beside `rest`, and at least one, cut down if need be. */
export function fitting<Item>(
  items: Iterable<Item>,
  rest: object,
  byteLimit: number,
  shorten: (item: Item) => Item = (item) => item,
): Item[] {
  const page: Item[] = [];
  let used = jsonBytes(rest) + CURSOR_BYTES;
  for (const whole of items) {
    const fits = used + jsonBytes(whole) < byteLimit;
    if (!fits && page.length > 0) break;
    const item = fits ? whole : shorten(whole);
    page.push(item);
    used += jsonBytes(item) + 1;
  }
  if (used > byteLimit) throw tooSmall(used);
  return page;
}
