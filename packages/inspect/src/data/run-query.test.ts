import { writeFileSync } from 'node:fs';
import { HubError } from '@repohub/core';
import fc from 'fast-check';
import { afterAll, expect, it, vi } from 'vitest';
import {
  assertReadsOrRefuses,
  damagedBytes,
  damagedJson,
  inPieces,
  jumbleOf,
  oddText,
  pieceLengths,
  runs,
} from '../../../../test/support/fuzzing.ts';
import { Sandbox } from '../../../../test/support/sandbox.ts';
import { LineSplitter } from '../common/lines.ts';
import { Malformed, numberInCell } from './cell-numbers.ts';
import { OPERATORS } from './data-job.ts';
import { runQuery } from './run-query.ts';

const file = new Sandbox().newPath('data');
const ROWS = [{ name: 'cart', price: 1, tags: ['a', { b: null }] }, { price: 2.5 }];
const TABLE = 'Prices,,\nname,price,note\ncart,1,"a ""b""\nc"\nshop,"1,234.5",\n';
const LONG_NUMBERS = '{"price":12345678901234567890,"name":{"__proto__":1e999}}\n[1]\n';

const field = fc.oneof(fc.constantFrom('name', 'price', 'tags.1.b', '/tags/0'), oddText);
const filter = fc.record({
  field: fc.constantFrom('name', 'price'),
  op: fc.constantFrom(...OPERATORS),
  value: fc.constantFrom('1', '2.5'),
});
const options = fc.record(
  {
    encoding: fc.constantFrom('utf-8', 'cp949', 'utf-16le'),
    firstLine: fc.integer({ min: 1, max: 3 }),
    filters: fc.array(filter, { maxLength: 1 }),
    fields: fc.array(field, { maxLength: 1 }),
    countBy: fc.constantFrom('name', 'price', undefined),
    tail: fc.constantFrom(1, 3, undefined),
    hasQuotes: fc.boolean(),
    skipsMalformed: fc.boolean(),
  },
  { requiredKeys: [] },
);

// A file that was only just written is waited for, which would be nearly all of these tests' time.
vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
afterAll(() => vi.useRealTimers());

async function query(mode, content, given = {}) {
  writeFileSync(file, content);
  const { window } = await runQuery({
    source: { kind: 'file', file },
    name: 'data',
    mode,
    encoding: 'utf-8',
    firstLine: 1,
    lastLine: Number.POSITIVE_INFINITY,
    pointer: '',
    filters: [],
    fields: [],
    hasQuotes: true,
    maxItemBytes: 65_536,
    deadline: Date.now() + 60_000,
    ...given,
  });
  return window.map((item) => JSON.parse(item));
}

/** A number that a double might not hold comes back as its digits. */
function withDigits(value) {
  return JSON.stringify(value, (_, each) => (typeof each === 'number' ? String(each) : each));
}

it.for([
  ['json', fc.oneof(damagedJson(ROWS), damagedBytes(LONG_NUMBERS.split('\n')[0]))],
  ['jsonl', fc.oneof(damagedJson(ROWS[0]), damagedBytes(LONG_NUMBERS))],
  ['delimited', damagedBytes(TABLE, `sep=;\r\n${TABLE.replaceAll(',', ';')}`)],
  ['delimited', jumbleOf(['sep=', 'name', 'price', '1', ',', ';', '\t', '"', '\n'], 20)],
])('reads damaged %s, or refuses it with a code', async ([mode, contents]) => {
  const read = ([content, given]) => query(mode, content, given);
  await assertReadsOrRefuses(fc.tuple(contents, options), read, HubError, 40);
});

it.for(['json', 'jsonl'])('gives each record of %s as JSON.parse has it', async (mode) => {
  // The streaming tokenizer drops a byte order mark even inside a text.
  const text = oddText.filter((each) => each !== '\uFEFF');
  const value = fc.oneof(text, fc.jsonValue({ maxDepth: 2 }), fc.constant(0.1 + 0.2));
  const record = fc.dictionary(text, value, { maxKeys: 3 });
  const property = fc.asyncProperty(fc.array(record, { maxLength: 3 }), async (records) => {
    const lines = records.map((each) => JSON.stringify(each));
    const items = await query(mode, mode === 'json' ? `[${lines}]` : lines.join('\n'));
    expect(withDigits(items.map((item) => item.record))).toBe(withDigits(records));
  });
  await fc.assert(property, runs(30));
});

it('reads a cell as a number that JSON can hold, or refuses it', async () => {
  const cells = jumbleOf(['1', '234', '0', '.', ',', ' ', "'", 'e', '-', '−', '１'], 5);
  const styles = fc.record({
    decimalMark: fc.constantFrom('.', ',', undefined),
    delimiter: fc.constantFrom(',', ';'),
  });
  const read = ([cell, style]) =>
    expect(JSON.parse(numberInCell(cell, 'price', style))).toBeTypeOf('number');
  await assertReadsOrRefuses(fc.tuple(cells, styles), read, Malformed);
});

it('splits lines in the same way wherever the chunks end', () => {
  const property = fc.property(jumbleOf(['line', '\n'], 30), pieceLengths, (text, lengths) => {
    const bytes = Buffer.from(text);
    const splitter = new LineSplitter(bytes.length);
    const blocks = [...inPieces(bytes, lengths).map((part) => splitter.push(part)), splitter.end()];
    const lines = blocks.filter(Boolean).map((block) => block.bytes.toString());
    expect(lines.join('\n')).toBe(bytes.toString().replace(/\n$/, ''));
  });
  fc.assert(property, runs(100));
});
