import { createHash } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { callTool, textOf } from '../support/hub-process.ts';
import { codesOf } from '../support/records.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const root = sandbox.folder();
let client;

beforeAll(async () => {
  client = await (await sandbox.start(['--workspace', root])).connect();
});

const query = (input) => callTool(client, 'data_query', input);
function ask(path, content, input = {}) {
  writeFiles(root, { [path]: content });
  return query({ path, ...input });
}
const recordsOf = ({ items }) => items.map((item) => item.record);
const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1)).join('\n');

describe('ranges', () => {
  it('gives lines by a ref, and says when the file is shorter', async () => {
    writeFiles(root, { 'a.txt': '\uFEFFone\r\ntwo\r\nthree' });
    const range = { mode: 'text_range', ref: 'source:mutable:a.txt' };
    expect(await query({ ...range, line_start: 2, line_end: 9 })).toMatchObject({
      status: 'ok',
      items: [{ kind: 'line', line: 2, text: 'two', source_ref: range.ref }, { text: 'three' }],
    });
    expect(await textOf(client, 'data_query', { ...range, line_start: 9 })).toMatch(
      /^0 lines.*has only 3 lines/s,
    );
  });

  it('gives bytes as they are, also of a file that has no lines to give', async () => {
    const bytes = Buffer.from([1, 0, 255, 7]);
    expect((await ask('a.bin', bytes, { byte_start: 1, byte_end: 3 })).items).toEqual([
      {
        kind: 'byte_range',
        byte_start: 1,
        byte_end: 3,
        bytes_base64: 'AP8=',
        source_ref: 'source:mutable:a.bin',
      },
    ]);
    await expect(query({ path: 'a.bin' })).rejects.toMatchObject({ code: 'decode_failed' });
  });

  it('reads a ref with a hash only while the file has that hash', async () => {
    const ref = `source:pinned.txt@sha256:${createHash('sha256').update('old').digest('hex')}`;
    writeFiles(root, { 'pinned.txt': 'old' });
    expect((await query({ ref })).items).toMatchObject([{ text: 'old' }]);
    writeFiles(root, { 'pinned.txt': 'new' });
    await expect(query({ ref })).rejects.toMatchObject({ code: 'source_changed' });
  });

  it('pages through more than it holds at once, and stops when the file changes', async () => {
    let page = await ask(
      'many.jsonl',
      numbered(6000, (id) => `{"id":${id}}`),
      { item_limit: 500 },
    );
    const { next_cursor: second } = page;
    const ids = [];
    for (; ; page = await query({ cursor: page.next_cursor })) {
      ids.push(...recordsOf(page).map(({ id }) => id));
      if (!page.next_cursor) break;
    }
    expect(ids).toEqual(Array.from({ length: 6000 }, (_, at) => at + 1));
    writeFiles(root, { 'many.jsonl': numbered(6000, (id) => `{"id":${id + 1}}`) });
    await expect(query({ cursor: second })).rejects.toMatchObject({ code: 'source_changed' });
  });

  it('stops counting at 100,000 unfiltered items, and cuts a line too long for a page', async () => {
    expect(await ask('long.txt', `${'x'.repeat(100_000)}${'\n'.repeat(100_010)}`)).toMatchObject({
      status: 'partial',
      counts: { matched: 100_000, relation: 'lower_bound' },
      items: { 0: { clipped: true } },
      warnings: [{ code: 'item_limit_reached' }, { code: 'lines_clipped' }],
    });
  });
});

describe('a log', () => {
  const LOG = numbered(50_000, (line) => (line <= 3 ? `ERROR disk ${line}` : `info ${line}`));

  it.each([
    [{ pattern: 'error' }, [1, 2, 3]],
    [{ pattern: 'error', case_sensitive: true }, []],
    [{ pattern: '^info 4999\\d$', dialect: 'regex', line_start: 49_998 }, [49_998, 49_999]],
    [{ tail: 2 }, [49_999, 50_000]],
    [{ tail: 2, pattern: 'disk' }, [2, 3]],
  ])('gives for %j the lines %j', async (input, lines) => {
    const { items, counts } = await ask('app.log', LOG, { mode: 'log', ...input });
    expect([items.map((item) => item.line), counts.matched]).toEqual([lines, lines.length]);
  });

  it('says when its tail is too large to hold', async () => {
    const reply = await ask(
      'wide.log',
      numbered(400, () => 'x'.repeat(15_000)),
      { tail: 400 },
    );
    expect([reply.status, codesOf(reply)]).toEqual(['partial', ['tail_cut']]);
  });

  it('is shown in spite of bytes that are not text, with a warning', async () => {
    const reply = await ask('old.log', Buffer.from('ok\ncafé\n', 'latin1'), { mode: 'log' });
    expect(reply.warnings).toMatchObject([
      { message: expect.stringMatching(/^Line 2.*Pass encoding/) },
    ]);
    expect((await query({ path: 'old.log', encoding: 'latin1' })).items[1].text).toBe('café');
  });
});

describe('JSON lines', () => {
  const EVENTS = [
    '{"id":9007199254740993,"level":"warn","user":{"name":"Ann","tags":["a",7]},"ms":12.5,"done":true}',
    '{"id":9007199254740992,"level":"error","user":{"name":"Bo"},"ms":300,"done":null}',
    '',
    '{"id":3,"level":"warn","ms":"300","a.b":1}',
  ].join('\r\n');
  const events = (input) => ask('events.jsonl', EVENTS, input);

  it.each([
    [{ field: 'id', value_type: 'integer', value: '9007199254740993' }, [1]],
    [{ field: 'id', op: 'gt', value: '9007199254740992' }, [1]],
    [{ field: 'ms', value_type: 'integer', value: 300 }, [2]],
    [{ field: 'ms', value_type: 'string', value: '300' }, [4]],
    [{ field: 'ms', op: 'lt', value: 100 }, [1]],
    [{ field: 'ms', op: 'lt', value: 1000 }, [1, 2, 4]],
    [{ field: 'done', value_type: 'null' }, [2]],
    [{ field: 'done', value: true }, [1]],
    [{ field: 'user.name', op: 'ne', value: 'Ann' }, [2]],
    [{ field: '/user/name', op: 'contains', value: 'AN' }, [1]],
    [{ field: 'user.tags', op: 'contains', value: 7 }, [1]],
    [{ field: 'user', op: 'exists', value: false }, [4]],
    [{ field: 'a.b', value: 1 }, [4]],
  ])('passes %j on the lines %j', async (filter, lines) => {
    expect((await events({ filters: [filter] })).items.map((item) => item.line)).toEqual(lines);
  });

  it('keeps every digit of a large number, and gives null for an absent field', async () => {
    const reply = await events({ fields: ['id', 'user.name'] });
    expect(recordsOf(reply)).toEqual([
      { id: '9007199254740993', 'user.name': 'Ann' },
      { id: '9007199254740992', 'user.name': 'Bo' },
      { id: 3, 'user.name': null },
    ]);
    expect(codesOf(reply)).toEqual(['numbers_as_text']);
  });

  it('counts by a field, commonest first', async () => {
    await events({});
    const countBy = (count_by) => textOf(client, 'data_query', { path: 'events.jsonl', count_by });
    expect(await countBy('level')).toBe('2 "warn"\n1 "error"\n2 values.');
    expect(await countBy('user.name')).toMatch(/^1 \(absent\)\n1 "Ann"/);
    expect((await events({ count_by: 'id' })).counts.matched).toBe(3);
  });

  it('names the fields when no record has the one asked for', async () => {
    expect((await events({ filters: [{ field: 'Level', value: 'warn' }] })).warnings).toMatchObject(
      [{ code: 'field_not_found', message: expect.stringMatching(/has Level.*id, level, user/) }],
    );
  });

  it('fails on a broken line by its number, or passes over it and says so', async () => {
    await expect(ask('torn.jsonl', '{"a":1}\n{"a":')).rejects.toThrow(
      /^Line 2 of "torn.jsonl" is not JSON/,
    );
    expect(
      await query({ path: 'torn.jsonl', malformed_policy: 'skip_with_warning' }),
    ).toMatchObject({
      status: 'partial',
      items: [{ record: { a: 1 } }],
      warnings: [{ code: 'malformed_skipped' }],
    });
  });
});

describe('a JSON document', () => {
  const DOCUMENT = '\uFEFF{"a/b":{"items":[{"id":12345678901234567890},2,[3]],"on":false},"z":{}}';

  it.each([
    ['/a~1b/items', [{ id: '12345678901234567890' }, { value: 2 }, { value: [3] }]],
    ['/a~1b/items/2/0', [{ value: 3 }]],
    ['/a~1b/on', [{ value: false }]],
    ['/z', [{}]],
  ])('has at %s', async (pointer, records) => {
    expect(recordsOf(await ask('a.json', DOCUMENT, { pointer }))).toEqual(records);
  });

  it('gives any document back as JSON.parse reads it', async () => {
    const leaf = fc.oneof(
      fc.integer(),
      fc.string({ unit: 'grapheme' }),
      fc.boolean(),
      fc.constant(null),
    );
    const key = fc.string({ maxLength: 4 });
    const inner = fc.oneof(
      leaf,
      fc.array(leaf),
      fc.dictionary(key, fc.array(fc.dictionary(key, leaf))),
    );
    for (const value of fc.sample(
      fc.array(fc.dictionary(key, inner, { maxKeys: 4 }), { maxLength: 4 }),
      { seed: 7, numRuns: 25 },
    )) {
      const text = JSON.stringify({ before: value, it: value }, null, 1);
      expect(recordsOf(await ask('any.json', text, { pointer: '/it' }))).toEqual(
        JSON.parse(text).it,
      );
    }
  });

  it('names the fields of a record that is too large for a page', async () => {
    const { items } = await ask(
      'wide.json',
      JSON.stringify({ name: 'x', blob: 'x'.repeat(70_000) }),
    );
    expect(items).toMatchObject([{ too_large: { fields: ['name', 'blob'] } }]);
  });

  it.each([
    [DOCUMENT, '/a~1b/item', /nothing at.*\/a~1b has: items, on/],
    ['{\n// why\n}', '', /Line 2.*comment/],
    ['{"a":[1,\n]}', '', /Line 2.*comma before/],
    ['{"a":1}\n{"a":2}', '', /mode jsonl/],
    ['{"a":[1', '', /not JSON/],
    ['', '', /ends before/],
    ['['.repeat(5000), '', /nests more than/],
  ])('explains fault %#', async (text, pointer, cause) => {
    await expect(ask('bad.json', text, { pointer })).rejects.toThrow(cause);
  });
});

describe('a table', () => {
  const CLEAN = 'name,unit price,note\nAnn,9.5,"two\nlines, ""quoted"""\nBö,120,\n';
  const RECORDS = [
    { name: 'Ann', 'unit price': '9.5', note: 'two\nlines, "quoted"' },
    { name: 'Bö', 'unit price': '120', note: '' },
  ];
  const parted = (by) => CLEAN.replace(/,(?! )/g, by);

  it.each([
    ['clean', CLEAN],
    ['with a BOM and CRLF', `\uFEFF${CLEAN.replace(/\n(?!lines)/g, '\r\n')}`],
    ['with CR', CLEAN.replaceAll('\n', '\r')],
    ['as UTF-16 with tabs', Buffer.from(`\uFEFF${parted('\t')}`, 'utf16le')],
    ['with semicolons', parted(';')],
    ['with a sep= line', `sep=|\n${parted('|')}`],
    ['with blank rows', `\n${CLEAN.replace('Bö', ',,\n\nBö')},,\n`],
    ['under a title', `Prices, as of May\n\n${CLEAN}`],
    ['under a padded title', `Prices,,\n,,\n${CLEAN}`],
    ['with spaces around cells', parted(' , ').replace('" ', '"')],
  ])('is the same when saved %s', async (_, content) => {
    expect(recordsOf(await ask('a.csv', content))).toEqual(RECORDS);
    const dear = await query({
      path: 'a.csv',
      filters: [{ field: 'Unit_Price', op: 'gt', value: 10 }],
      fields: ['NAME'],
    });
    expect(recordsOf(dear)).toEqual([{ name: 'Bö' }]);
  });

  it('gives each row its line, and says its names once in the text', async () => {
    await ask('a.csv', `Prices\n${CLEAN}`);
    expect(await textOf(client, 'data_query', { path: 'a.csv', fields: ['name'] })).toMatch(
      /^columns: \["name"\]\n3:\["Ann"\]\n5:\["Bö"\]\n2 records.\nwarning title_skipped: Line 2/,
    );
  });

  it.each([
    ['id,name,\n1,a,x\n2,b,y', {}, { id: '1', name: 'a', column_3: 'x' }],
    ['People,,\nname,mail,phone\nann,,\nbob,,\ncy,,', {}, { name: 'ann', mail: '', phone: '' }],
    ['id\tsize\n1\t"5 inch\n2\t7"', { quotes: false }, { id: '1', size: '"5 inch' }],
    [
      'id;sum\n1;9,5\n2;100,25',
      { filters: [{ field: 'sum', op: 'gt', value: '99,5' }] },
      { id: '2', sum: '100,25' },
    ],
  ])('reads odd table %#', async (content, input, first) => {
    expect(recordsOf(await ask('odd.csv', content, input))[0]).toEqual(first);
  });

  it('compares numbers with commas where they are clear, and asks where they are not', async () => {
    const above = (input = {}) =>
      query({ path: 'n.csv', filters: [{ field: 'sum', op: 'gte', value: 1000 }], ...input });
    await ask('n.csv', 'id;sum\n1;999,5\n2;1.234,50\n3;1 000');
    expect(recordsOf(await above()).map(({ id }) => id)).toEqual(['2', '3']);
    await ask('n.csv', 'id;sum\n1;1,234');
    await expect(above()).rejects.toThrow(/Line 2.*"1,234".*decimal_mark/);
    expect([
      (await above({ decimal_mark: '.' })).items.length,
      (await above({ decimal_mark: ',' })).items.length,
    ]).toEqual([1, 0]);
  });

  it.each([
    [
      CLEAN,
      { filters: [{ field: 'cost', value: '1' }] },
      /no column "cost".*name, unit price, note/,
    ],
    [CLEAN, { filters: [{ field: 'unit price', op: 'gt', value: '$100' }] }, /needs a number/],
    ['id\tsize\n1\t"5 inch\n2\t7"', {}, /Line 2.*quotes=false/],
    [Buffer.from(CLEAN, 'latin1'), {}, /Line 4.*Pass encoding/],
    [`${CLEAN}Total: 2\n`, {}, /Line 5.*1 cell, where the header on line 1 has 3/],
    ['a,b\n1,2\n3,"open\n5,6\n', {}, /after line 2.*never closed/],
    [
      'on\n31/01/2026',
      { filters: [{ field: 'on', op: 'lt', value: '2026-02-01' }] },
      /Line 2.*dates written as/,
    ],
    [CLEAN, { mode: 'log', filters: [{ field: 'name', value: 'Ann' }] }, /filters is for mode/],
  ])('explains fault %#', async (content, input, cause) => {
    await expect(ask('bad.csv', content, input)).rejects.toThrow(cause);
  });
});

describe('a file that grows', () => {
  const log = numbered(12_000, (at) => `event ${at}`);

  it.each([
    [{}, 1],
    [{ pattern: 'event', tail: 500, item_limit: 200 }, 11_501],
  ])('gives all pages of %j, up to where it first ended', async (input, firstLine) => {
    let page = await ask('growing.log', `${log}\n`, { item_limit: 500, ...input });
    const lines = page.items.map((item) => item.line);
    while (page.next_cursor) {
      appendFileSync(`${root}/growing.log`, 'event later\n');
      page = await query({ cursor: page.next_cursor });
      expect(codesOf(page)).toEqual(['source_grew']);
      lines.push(...page.items.map((item) => item.line));
    }
    expect(lines).toEqual(Array.from({ length: 12_001 - firstLine }, (_, at) => at + firstLine));
  });

  it('is not taken for appended to when it was written again, only longer', async () => {
    const { next_cursor } = await ask('rotated.log', log, { item_limit: 10 });
    writeFiles(root, { 'rotated.log': `started\n${log}` });
    await expect(query({ cursor: next_cursor })).rejects.toMatchObject({ code: 'source_changed' });
  });
});

describe('ordering in JSON', () => {
  const filtered = (values, op, value, file = 'order.jsonl') => {
    const lines = values.map((at) => JSON.stringify({ at }));
    const content = file.endsWith('l') ? lines.join('\n') : `[${lines.join(',\n')}]`;
    return ask(file, content, { filters: [{ field: 'at', op, value }] });
  };

  it.each([
    ['order.json', '24/12/2025'],
    ['order.jsonl', '05/01/2026'],
    ['order.jsonl', '5 Jan 2026'],
    ['order.jsonl', 1_767_225_600],
  ])('refuses in %s to order the date %j, and names its line', async (file, date) => {
    await expect(filtered(['2026-02-01', date], 'gte', '2026-01-01', file)).rejects.toMatchObject({
      code: 'decode_failed',
      message: expect.stringMatching(/^Line 2 .* only dates written as 2026-01-31/),
    });
  });

  it.each(['05/01/2026', 'Jan 1, 2026', '1-Jan-26', 'Thu, 01 Jan 2026 00:00:00 GMT'])(
    'refuses the bound %s',
    async (bound) => {
      await expect(filtered(['2026-02-01'], 'gte', bound)).rejects.toThrow(/such as 2026-01-31/);
    },
  );

  it('takes a day for all of it, and a time with no zone as UTC', async () => {
    const late = ['2026-01-05 23:00:00', '2026-01-05T23:00:00.0005Z'];
    const count = async (op, bound) => (await filtered(late, op, bound)).counts.matched;
    expect([await count('lte', '2026-01-05'), await count('gt', '2026-01-05')]).toEqual([2, 0]);
    expect(await count('gt', '2026-01-05T12:00:00Z')).toBe(2);
    expect(await count('gt', '2026-01-05T23:00:00Z')).toBe(1);
  });

  it.each([
    [['2025-12-31', '2026-01-05', 'never', null], '2026-01-01', ['2026-01-05']],
    [['2025-12-31', '2026-01-05'], '2026', ['2026-01-05']],
    [
      ['2026-01-01T01:00+02:00', '2025-12-31T23:00-05:00'],
      '2026-01-01T00:00Z',
      ['2025-12-31T23:00-05:00'],
    ],
    [['99', '1,200.50', 'n/a'], '100', ['1,200.50']],
  ])('finds among %j those from %s on', async (values, bound, expected) => {
    expect(recordsOf(await filtered(values, 'gte', bound)).map(({ at }) => at)).toEqual(expected);
  });
});

it('keeps the line ends inside a cell, and counts lines past them', async () => {
  const { items } = await ask(
    'cells.csv',
    'a,b\r\n"one\r\ntwo",3\r\n\r\n"x\ry\nz",4\r\nlast,"5"\r\n',
  );
  expect(items.map(({ line, record }) => [line, record.a, record.b])).toEqual([
    [2, 'one\r\ntwo', '3'],
    [5, 'x\ry\nz', '4'],
    [7, 'last', '5'],
  ]);
});

it.each(['Total,,30', ',Grand total:,30', 'SUMME,,30', 'East Subtotal,,30', ',,30'])(
  'names the row %s as a sum',
  async (row) => {
    const table = `name,kind,price\nTotally new,a,10\nold,b,20\n${row}\n`;
    const over = (value) => ({ filters: [{ field: 'price', op: 'gt', value }] });
    expect((await ask('sums.csv', table, over('5'))).warnings).toEqual([
      { code: 'total_row', message: expect.stringMatching(/^Line 4.*line_end=3/) },
    ]);
    expect(codesOf(await query({ path: 'sums.csv', line_end: 3 }))).toEqual([]);
    expect(codesOf(await query({ path: 'sums.csv', ...over('30') }))).toEqual([]);
  },
);
