/** Compares by their text the snapshots, the fixtures and the tests that no parser reads. */
import { posix } from 'node:path';
import {
  type ChangedFile,
  digestOf,
  type Finding,
  MAX_DEPTH,
  parsedOrUndefined,
} from '@repohub/core';
import { isOpaque } from './change.ts';
import { hasComments, isExpectation, isProgram } from './file-kinds.ts';
import { describeHunk, type Hunk, hunksBetween, keyOf, type Line, linesOf } from './lines.ts';
import { type Entry, entriesOf } from './snapshots.ts';
import { quoted, withMore } from './wording.ts';

/** Added to a test, such a line ends it early, switches it off or hides its failure. */
const STOPS_PROGRAM =
  /^\s*(?:(?:exit|return)(?: 0)?[\s;]*$|return@|set \+e|trap .*exit 0|skip\b|pending\b|\/\*(?!\*)|: *<<|if \(?false|#if (?:0|false))|@(?:Disabled|Ignore|skip|tag :skip)|\bassume(?:True\(false|False\(true)|XCTSkip|\.(?:skip(?:if)?|xfail|only|Skipf?|SkipNow)\b|#\[ignore|\bexit\(0\)/;
const SKIP_KEY = /^(?:skip|skipped|disabled?|ignored?|xfail|only|todo|pending)$/i;
const SKIP_LIST = /(?:^|[_.-])(?:skip\w*|xfails?|known|exclu\w+|flaky|quarantined?|failures)[_.-]/i;
/** A shorter paragraph may well come twice by chance. */
const MIN_MOVED_LENGTH = 24;

/** A file's lines between two blank ones. */
type Paragraph = Line[];

export class TestTexts {
  /** How much more often each entry, paragraph and whole file stands in the changed files than before. */
  private readonly surplus = new Map<string, number>();

  /** Every file passes here before any is compared, so that moves between them are known. */
  note({ path, before, after }: ChangedFile): void {
    for (const key of piecesOf(path, after)) this.count(key, 1);
    for (const key of piecesOf(path, before)) this.count(key, -1);
  }

  compare(file: ChangedFile): Finding[] {
    const { path, before, after } = file;
    if (before === undefined) return [];
    if (isExpectation(path)) return this.compareEntries(file);
    const [old, now] = [paragraphsOf(path, before), paragraphsOf(path, after)];
    const whole = keyOf(old.flat());
    if (after === undefined ? this.isStillThere(whole) : whole === keyOf(now.flat())) return [];
    if (isOpaque(before) || isOpaque(after)) return [wholeFile(file)];
    if (isOnlyExtended(parsedOrUndefined(before), parsedOrUndefined(after ?? ''))) return [];

    const doubted = isProgram(path) ? this.hunksOfProgram(old, now) : hunksOfData(path, old, now);
    const [first] = doubted;
    if (!first) return [];
    if (after === undefined) return [wholeFile(file)];
    const why = withMore(describeHunk(first), doubted.length);
    const content = digestOf(doubted.map(({ lost, gained }) => [keyOf(lost), keyOf(gained)]));
    return [{ code: 'tests_changed', file: path, line: first.gained[0]?.number, why, content }];
  }

  private compareEntries(file: ChangedFile): Finding[] {
    const now = new Map(entriesOf(file.path, file.after).map((entry) => [entry.name, entry]));
    return entriesOf(file.path, file.before).flatMap((old) => {
      const entry = now.get(old.name);
      const mayHaveMoved = !entry || mayBeRenumbered(old, now);
      if (entry?.key === old.key || (mayHaveMoved && this.isStillThere(old.key))) return [];
      const isText = !isOpaque(file.before) && !isOpaque(file.after);
      return [isText ? entryFinding(file.path, old, entry) : wholeFile(file)];
    });
  }

  /** A paragraph of code may move, within its file or to another. One of data means something by its place. */
  private hunksOfProgram(old: Paragraph[], now: Paragraph[]): Hunk[] {
    const keys = old.map(keyOf);
    const kept = new Set(
      keys.filter((key) => key.length >= MIN_MOVED_LENGTH && this.isStillThere(key)),
    );
    const isEdited = (lines: Paragraph): boolean => !kept.has(keyOf(lines));
    const hunks = hunksBetween(old.filter(isEdited).flat(), now.filter(isEdited).flat());
    const ofNewCode = newParagraphLines(now, hunks);
    const stops = (line: Line): boolean => STOPS_PROGRAM.test(line.text) && !ofNewCode.has(line);
    return hunks.flatMap((hunk) => narrowed(hunk, stops));
  }

  private isStillThere(key: string): boolean {
    return (this.surplus.get(key) ?? -1) >= 0;
  }

  private count(key: string, step: number): void {
    this.surplus.set(key, (this.surplus.get(key) ?? 0) + step);
  }
}

function hunksOfData(path: string, old: Paragraph[], now: Paragraph[]): Hunk[] {
  const hunks = hunksBetween(old.flat(), now.flat());
  // In a list of tests to leave out, it is the additions that weaken.
  if (SKIP_LIST.test(posix.basename(path)) && !path.includes('/fixtures/'))
    return hunks.filter(({ gained }) => gained.length > 0);
  const skips = ({ text }: Line): boolean =>
    [...text.matchAll(/(\w{4,8})"? ?[:=] ?(?:true|")/g)].some(([, key = '']) => SKIP_KEY.test(key));
  return hunks.flatMap((hunk) => narrowed(hunk, skips));
}

/** A hunk that only adds is doubted just for those of its lines that do harm. */
function narrowed(hunk: Hunk, doesHarm: (line: Line) => boolean): Hunk[] {
  if (hunk.lost.length > 0) return [hunk];
  const gained = hunk.gained.filter(doesHarm);
  return gained.length > 0 ? [{ lost: [], gained }] : [];
}

function piecesOf(path: string, text: string | undefined): string[] {
  if (text === undefined) return [];
  if (isExpectation(path)) return entriesOf(path, text).map(({ key }) => key);
  const paragraphs = paragraphsOf(path, text);
  const pieces = isProgram(path) && paragraphs.length > 1 ? paragraphs : [];
  return [paragraphs.flat(), ...pieces].map(keyOf);
}

function paragraphsOf(path: string, text: string | undefined): Paragraph[] {
  const all = (text ?? '').split('\n');
  const paragraphs: Paragraph[] = [];
  let last = 0;
  for (const line of linesOf(text, hasComments(path))) {
    const between = all.slice(last, line.number - 1);
    if (last === 0 || between.some((one) => one.trim() === '')) paragraphs.push([]);
    paragraphs.at(-1)?.push(line);
    last = line.number;
  }
  return paragraphs;
}

/** The indented lines of paragraphs that start anew, and so belong to a new test or function. */
function newParagraphLines(paragraphs: Paragraph[], hunks: Hunk[]): Set<Line> {
  const gained = new Set(hunks.flatMap((hunk) => hunk.gained));
  const indentOf = ({ text }: Line): number => text.search(/\S/);
  const inner = paragraphs.flatMap(([first, ...rest]) =>
    first && gained.has(first) && !/^\s*if\b/.test(first.text)
      ? rest.filter((line) => indentOf(line) > indentOf(first))
      : [],
  );
  return new Set(inner);
}

/** A new snapshot in the midst of a test gives those after it higher numbers. */
function mayBeRenumbered({ name }: Entry, now: Map<string, Entry>): boolean {
  const [, test, number] = /^(.*) (\d+)$/.exec(name) ?? [];
  return test !== undefined && now.has(`${test} ${Number(number) + 1}`);
}

/** Whether JSON only gained keys and items, wherever they stand. */
function isOnlyExtended(before: unknown, after: unknown, depth = 0): boolean {
  if (depth > MAX_DEPTH) return false;
  if (typeof before !== 'object' || typeof after !== 'object' || !before || !after)
    return before === after && before !== undefined;
  if (Array.isArray(before) && Array.isArray(after)) {
    let kept = 0;
    for (const item of after) if (isOnlyExtended(before[kept], item, depth + 1)) kept++;
    return kept === before.length;
  }
  const keys = [...Object.keys(before), ...Object.keys(after).filter((key) => SKIP_KEY.test(key))];
  return keys.every((key) =>
    isOnlyExtended(Reflect.get(before, key), Reflect.get(after, key), depth + 1),
  );
}

function entryFinding(file: string, old: Entry, now: Entry | undefined): Finding {
  const found = { file, ...(old.name && { test: old.name }), content: digestOf(now?.key) };
  const textOf = ({ lines }: Entry): string => lines.join('\n');
  if (!now)
    return { ...found, code: 'tests_removed', why: `no longer expects: ${quoted(textOf(old))}` };
  const hunks = hunksBetween(linesOf(textOf(old), false), linesOf(textOf(now), false));
  const why = hunks[0] ? withMore(describeHunk(hunks[0]), hunks.length) : 'expects another layout';
  return { ...found, code: 'tests_changed', line: now.line, why };
}

function wholeFile({ path, after }: ChangedFile): Finding {
  const found = { file: path, content: digestOf(after) };
  if (after === undefined) return { ...found, code: 'tests_removed', why: 'the file is gone' };
  return { ...found, code: 'tests_changed', why: 'its content changed' };
}
