import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Pager } from './pager.ts';

const reader = { owner: 'test', deadline: Number.POSITIVE_INFINITY };

function pagedResultOf(items, bytes = 1) {
  return {
    summary: {
      status: 'ok',
      counts: { matched: items.length, relation: 'exact' },
      scan: { state: 'complete' },
      warnings: [],
      metadata: {},
    },
    length: items.length,
    bytes,
    read: async (offset, count) => items.slice(offset, offset + count),
  };
}

it('gives every item once, with each page within both limits', async () => {
  const items = fc.array(fc.string({ unit: 'binary', maxLength: 40 }), {
    maxLength: 80,
    size: 'max',
  });
  const limits = fc.record({
    item_limit: fc.integer({ min: 1, max: 30 }),
    byte_limit: fc.integer({ min: 550, max: 2000 }),
  });
  const property = fc.asyncProperty(items, limits, async (all, request) => {
    const pager = new Pager();
    const pages = [await pager.firstPage(pagedResultOf(all), request, reader)];
    while (pages.at(-1).next_cursor)
      pages.push(await pager.nextPage(pages.at(-1).next_cursor, {}, reader));

    expect(pages.flatMap((page) => page.items)).toEqual(all);
    for (const page of pages) {
      expect(page.items.length).toBeLessThanOrEqual(request.item_limit);
      expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThanOrEqual(request.byte_limit);
    }
  });
  await fc.assert(property, { seed: 1 });
});

it('lets the oldest snapshot expire when memory is short, but not for one huge result', async () => {
  const pager = new Pager();
  const open = async (bytes) =>
    (await pager.firstPage(pagedResultOf([1, 2], bytes), { item_limit: 1 }, reader)).next_cursor;
  const [small, huge] = [await open(1000), await open(1e9)];
  for (const cursor of [small, huge])
    expect((await pager.nextPage(cursor, {}, reader)).items).toEqual([2]);
  await open(1e9);
  await expect(pager.nextPage(huge, {}, reader)).rejects.toMatchObject({ code: 'cursor_expired' });
});
