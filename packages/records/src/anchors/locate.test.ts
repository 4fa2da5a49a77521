import fc from 'fast-check';
import { expect, it } from 'vitest';
import { lineContextOf, locate as locateIn } from './locate.ts';
import { FileLines } from './source-file.ts';

const SETTINGS = { seed: 11, numRuns: 2000 };

/** Functions with names of their own, and bodies that repeat each other's lines. */
const bodyLine = fc.constantFrom('  limit = 3;', '  retry();', '  return 0;', '', '  }');
const functions = fc
  .array(fc.array(bodyLine, { minLength: 1, maxLength: 5 }), { minLength: 2, maxLength: 6 })
  .map((bodies) => bodies.map((body, n) => [`function f${n}() {`, '  limit = 3;', ...body, '}']));
const scenario = fc
  .record({
    blocks: functions,
    pick: fc.nat(),
    length: fc.integer({ min: 1, max: 2 }),
    place: fc.nat(),
  })
  .map(({ blocks, pick, length, place }) => {
    const block = pick % blocks.length;
    const start = blocks.slice(0, block).flat().length + 2;
    return {
      blocks,
      block,
      place,
      lines: blocks.flat(),
      range: { start, end: start + length - 1 },
    };
  });

function locate({ lines, range }, edited) {
  const textOf = (list) => list.map((line) => `${line}\n`).join('');
  const before = new FileLines(textOf(lines));
  const was = { ...range, ...lineContextOf(before, range) };
  return locateIn(new FileLines(textOf(edited)), before.textOf(range), was);
}

it('finds cited lines after new lines are added anywhere else', () => {
  const property = fc.property(scenario, (given) => {
    const { lines, range } = given;
    const at = given.place % (lines.length + 1);
    fc.pre(at < range.start || at >= range.end);
    // Right above lines that repeat at once, an addition looks like an edit, and is taken for one.
    fc.pre(at !== range.start - 1 || !lines.slice(at + 1, at + 3).includes(lines[at]));
    const shift = at < range.start ? 2 : 0;
    expect(locate(given, lines.toSpliced(at, 0, 'added();', 'more();'))).toMatchObject({
      isIntact: true,
      lines: { start: range.start + shift, end: range.end + shift },
    });
  });
  fc.assert(property, SETTINGS);
});

it('finds cited lines after another function is deleted', () => {
  const property = fc.property(scenario, (given) => {
    const other = given.place % given.blocks.length;
    fc.pre(other !== given.block);
    const shift = other < given.block ? given.blocks[other].length : 0;
    const found = locate(given, given.blocks.toSpliced(other, 1).flat());
    expect(found).toMatchObject({ isIntact: true, lines: { start: given.range.start - shift } });
  });
  fc.assert(property, SETTINGS);
});

it('never takes a copy for cited lines that were edited, even a new copy', () => {
  const property = fc.property(scenario, fc.boolean(), (given, addsCopy) => {
    const { lines, range } = given;
    const copy = addsCopy
      ? ['function copy() {', ...lines.slice(range.start - 1, range.end), '}']
      : [];
    const found = locate(given, [...lines.with(range.start - 1, '  limit = 5;'), ...copy]);
    expect(found).toMatchObject({ isIntact: false, lines: range });
  });
  fc.assert(property, SETTINGS);
});

it('never takes a copy for cited lines whose function was deleted', () => {
  const property = fc.property(scenario, (given) => {
    expect(locate(given, given.blocks.toSpliced(given.block, 1).flat()).isIntact).toBe(false);
  });
  fc.assert(property, SETTINGS);
});

const service = (name, replicas) => [
  `${name}:`,
  `  image: ${name}`,
  `  replicas: ${replicas}`,
  '  ports:',
];
const SERVICES = {
  lines: [...service('api', 3), ...service('db', 1)],
  range: { start: 3, end: 3 },
};

it.each([
  ['was rewritten', [...service('gateway', 5), ...service('db', 3)]],
  ['was deleted', service('db', 3)],
])('does not take a line that gained the cited value for one that %s', (_name, edited) => {
  expect(locate(SERVICES, edited).isIntact).toBe(false);
});

it('gives the edited line as the place, and never a stray copy', () => {
  const given = { lines: ['up():', '  tries = 3', '  send()'], range: { start: 2, end: 2 } };
  const edited = ['up(to):', '  tries = 5', '  post()', 'down():', '  tries = 3', '  get()'];
  expect(locate(given, edited)).toMatchObject({ isIntact: false, lines: { start: 2 } });
  expect(locate(SERVICES, service('db', 3))).toMatchObject({
    lines: undefined,
    hasStrayCopy: true,
  });
});

it('finds a line like no other wherever it goes', () => {
  const given = { lines: ['a();', 'const LIMIT = 3;', 'b();'], range: { start: 2, end: 2 } };
  const found = locate(given, ['c();', 'd();', 'const LIMIT = 3;']);
  expect(found).toMatchObject({ isIntact: true, lines: { start: 3 } });
});

it('shows a function that moved and changed, rather than what took its place', () => {
  const lines = ['a();', 'function up() {', '  retry(3);', '}', 'b();'];
  const edited = ['a();', 'other();', 'b();', 'function up(to) {', '  retry(3);', '}'];
  expect(locate({ lines, range: { start: 2, end: 4 } }, edited)).toMatchObject({
    isIntact: false,
    lines: { start: 4, end: 6 },
  });
});
