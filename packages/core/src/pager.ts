import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { HubError } from './errors.ts';
import { jsonBytes } from './json.ts';
import { DEFAULT_BYTE_LIMIT, DEFAULT_ITEM_LIMIT } from './limits.ts';
import { foldWarnings, type ListReply, type ListSummary, type Warning } from './reply.ts';

const SNAPSHOT_LIFETIME_MS = 30 * 60_000;
const SNAPSHOT_MEMORY_BYTES = 32 * 1024 * 1024;
const MAX_SNAPSHOTS = 2000;
const CURSOR_SHAPE = /^([0-9a-f]{16})-(\d{1,9})$/;

/** A finished result. Its items are made when a page asks for them. */
export interface PagedResult<Item, Metadata> {
  summary: ListSummary<Metadata>;
  length: number;
  /** The memory that it holds. */
  bytes: number;
  read(offset: number, count: number, deadline: number): Promise<Item[]>;
  /** Called when no more pages can be asked for. */
  release?(): void;
  /** Warnings that concern only the items of one page. */
  warningsFor?(items: Item[]): Warning[];
}

export interface PageRequest {
  item_limit?: number;
  byte_limit?: number;
}

/** Who may turn the pages, and until when this call may work. */
export interface PageReader {
  owner: string;
  deadline: number;
}

interface Kept<Item, Metadata> {
  id: string;
  owner: string;
  snapshot: PagedResult<Item, Metadata>;
  itemLimit: number;
  byteLimit: number;
}

/** Cuts snapshots into pages within a byte budget, and keeps those that have more to give. */
export class Pager<Item, Metadata> {
  private readonly kept = new LRUCache<string, Kept<Item, Metadata>>({
    max: MAX_SNAPSHOTS,
    ttl: SNAPSHOT_LIFETIME_MS,
    ttlAutopurge: true,
    maxSize: SNAPSHOT_MEMORY_BYTES,
    dispose: ({ snapshot }) => snapshot.release?.(),
    // One oversized result must stay readable without ending every other caller's cursor.
    sizeCalculation: ({ snapshot }) => Math.min(snapshot.bytes + 1, SNAPSHOT_MEMORY_BYTES * 0.75),
  });

  async firstPage(
    snapshot: PagedResult<Item, Metadata>,
    request: PageRequest,
    reader: PageReader,
    offset = 0,
  ): Promise<ListReply<Item, Metadata>> {
    const kept: Kept<Item, Metadata> = {
      id: randomUUID().replaceAll('-', '').slice(-16),
      owner: reader.owner,
      snapshot,
      itemLimit: request.item_limit || DEFAULT_ITEM_LIMIT,
      byteLimit: request.byte_limit || DEFAULT_BYTE_LIMIT,
    };
    const page = await readPage(kept, Math.min(offset, snapshot.length), reader.deadline);
    if (page.next_cursor) this.kept.set(kept.id, kept);
    else snapshot.release?.();
    return page;
  }

  /** Limits that the call leaves out stay as the first call had them. */
  async nextPage(
    cursor: string,
    request: PageRequest,
    reader: PageReader,
  ): Promise<ListReply<Item, Metadata>> {
    const [, id, offset] = CURSOR_SHAPE.exec(cursor) ?? [];
    if (!id) throw invalidCursor();
    const kept = this.kept.get(id);
    if (!kept) {
      throw new HubError('cursor_expired', 'This cursor has expired. Repeat the first call.');
    }
    if (kept.owner !== reader.owner || Number(offset) >= kept.snapshot.length) {
      throw invalidCursor();
    }
    const itemLimit = request.item_limit || kept.itemLimit;
    const byteLimit = request.byte_limit || kept.byteLimit;
    return readPage({ ...kept, itemLimit, byteLimit }, Number(offset), reader.deadline);
  }
}

function invalidCursor(): HubError {
  return new HubError(
    'cursor_invalid',
    'cursor is not one that this caller was given. Pass next_cursor unchanged, or leave it out.',
  );
}

async function readPage<Item, Metadata>(
  kept: Kept<Item, Metadata>,
  offset: number,
  deadline: number,
): Promise<ListReply<Item, Metadata>> {
  const count = Math.min(kept.itemLimit, kept.snapshot.length - offset);
  const items = await kept.snapshot.read(offset, count, deadline);
  let page = assemble(kept, offset, items);
  let excess = jsonBytes(page) - kept.byteLimit;

  // Dropping items can add a cursor or remove a warning, so the page is measured again.
  while (excess > 0) {
    if (items.length <= 1) {
      const needed = kept.byteLimit + excess;
      throw new HubError('limit_exceeded', `byte_limit is too small; this page needs ${needed}.`);
    }
    while (excess > 0 && items.length > 1) excess -= jsonBytes(items.pop()) + 1;
    page = assemble(kept, offset, items);
    excess = jsonBytes(page) - kept.byteLimit;
  }
  return page;
}

function assemble<Item, Metadata>(
  { id, snapshot }: Kept<Item, Metadata>,
  offset: number,
  items: Item[],
): ListReply<Item, Metadata> {
  const { summary } = snapshot;
  const end = offset + items.length;
  const hasMore = end < snapshot.length;
  const truncatedAtEnd = summary.status === 'partial' ? null : false;
  return {
    status: summary.status,
    items,
    counts: { ...summary.counts, returned: items.length },
    scan: summary.scan,
    truncated: hasMore || truncatedAtEnd,
    next_cursor: hasMore ? `${id}-${end}` : null,
    snapshot_ref: hasMore || offset > 0 ? `snapshot:${id}` : null,
    warnings: foldWarnings([...summary.warnings, ...(snapshot.warningsFor?.(items) ?? [])]),
    metadata: summary.metadata,
  };
}

/** A snapshot of items that are all in memory already. */
export function pagedResultOf<Item, Metadata>(
  items: Item[],
  bytesOfAnItem: number,
  summary: ListSummary<Metadata>,
): PagedResult<Item, Metadata> {
  const read = async (offset: number, count: number) => items.slice(offset, offset + count);
  return { summary, length: items.length, bytes: items.length * bytesOfAnItem, read };
}
