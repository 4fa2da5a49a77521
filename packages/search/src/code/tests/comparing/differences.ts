/** Compares two versions of some code, where statements and rows of tables may have been added. */
import { type Finding, preview } from '@repohub/core';
import { diffArrays } from 'diff';
import { distance } from 'fastest-levenshtein';
import type { TestRules } from '../reading/test-rules.ts';
import { asserts, skipIn } from '../syntax/effects.ts';
import { ASSERTION_COUNT, BLOCKS } from '../syntax/node-types.ts';
import { hashOf, QUOTE_LENGTH, type Syntax } from '../syntax/syntax.ts';
import { Pool } from './pool.ts';

/** A finding, before it is known whose it is. */
export interface Difference {
  code: Finding['code'];
  why: string;
  /** The place in the present code. */
  at: Syntax | undefined;
}

/** Aligning takes the square of this at worst. Code that differs more is matched in its order. */
const MAX_EDITS = 500;
const SKIPPED_ROW =
  /\bmarks\s*=.*\b(?:skip|xfail)|\b(?:skip|ignored?|disabled?)\w*\s*[:=]\s*(?:true|['"])/is;
const IMPORT = /^(?:import_|use_declaration)/;
const LEAD_OF_QUOTE = 30;

const outlines = new WeakMap<Syntax, string>();

/** The form of a node without its blocks and tables, by which its later version is known. */
export function outlineOf(node: Syntax): string {
  if (BLOCKS.has(node.type) || node.isTable || node.standsFor || node.type === ASSERTION_COUNT)
    return node.type;
  if (node.children.length === 0) return node.form;
  const outline = outlines.get(node) ?? hashOf(node.type, ...node.children.map(outlineOf));
  outlines.set(node, outline);
  return outline;
}

/** One of the new statements may be what the old one has become. */
export function lostOrAltered(old: Syntax, come: Syntax[], at?: Syntax): Difference {
  const alike = come.filter(({ type }) => type === old.type);
  const successor =
    alike.find(({ quote }) => distance(old.quote, quote) < old.quote.length / 2) ??
    alike.find(({ text }) => come.length === 1 && text.startsWith(old.text.slice(0, 6)));
  return successor
    ? altered(old, successor)
    : { code: 'tests_changed', why: `lost: ${old.quote}`, at };
}

/** Quotes both versions, from a little before the first place where they differ. */
export function altered(old: Syntax, now: Syntax): Difference {
  const isLong = Math.max(old.text.length, now.text.length) > QUOTE_LENGTH;
  const [oldPart, newPart] = onlyDifference(old, now) ?? [];
  const isTelling = (oldPart?.text.length ?? 0) > LEAD_OF_QUOTE;
  if (isLong && oldPart && newPart && isTelling) return altered(oldPart, newPart);

  const [before, after] = [old, now].map(({ text }) => text.replace(/\s+/g, ' ')) as [
    string,
    string,
  ];
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const from = same > QUOTE_LENGTH - LEAD_OF_QUOTE && isLong ? same - LEAD_OF_QUOTE : 0;
  const quote = (text: string): string =>
    (from > 0 ? '…' : '') + preview(text.slice(from), QUOTE_LENGTH);
  return { code: 'tests_changed', why: `was: ${quote(before)}; now: ${quote(after)}`, at: now };
}

/** The children in which two nodes differ, if they are alike in all the others. */
function onlyDifference(old: Syntax, now: Syntax): [Syntax, Syntax] | undefined {
  if (old.type !== now.type || old.children.length !== now.children.length) return undefined;
  const differing = old.children
    .map((child, at): [Syntax, Syntax] => [child, now.children[at] as Syntax])
    .filter(([before, after]) => before.form !== after.form);
  return differing.length === 1 ? differing[0] : undefined;
}

export class CodeDiff {
  /** The statements that only the present code has. */
  readonly added: Syntax[] = [];
  hasNewRows = false;

  constructor(private readonly rules: TestRules) {}

  /** The first thing that the old code had and the present code lacks. */
  lossIn(old: Syntax, now: Syntax): Difference | undefined {
    if (old.form === now.form || (old.standsFor && now.standsFor)) return undefined;
    if (BLOCKS.has(old.type) && BLOCKS.has(now.type)) return this.lossInBlock(old, now);
    if (old.isTable && now.isTable) return this.lossInTable(old, now);
    if (outlineOf(old) !== outlineOf(now)) return altered(old, now);
    if (old.type === ASSERTION_COUNT && Number(now.value) < Number(old.value))
      return altered(old.parent?.parent ?? old, now.parent?.parent ?? now);
    for (const [at, child] of old.children.entries()) {
      const loss = this.lossIn(child, now.children[at] as Syntax);
      if (loss) return loss;
    }
    return undefined;
  }

  private lossInBlock(old: Syntax, now: Syntax): Difference | undefined {
    for (const { gone, come } of gapsBetween(old.children, now.children)) {
      const candidates = new Pool(come, outlineOf);
      const successors = gone.map((statement) => candidates.take(outlineOf(statement)));
      const others = candidates.left();
      let reached = -1;
      for (const [at, statement] of gone.entries()) {
        const successor = successors[at];
        if (this.mayGo(statement) && !successor) continue;
        if (!successor) return this.lossOf(statement, others, now);
        if (successor.start < reached && !successor.standsFor) return moved(successor);
        reached = successor.start;
        const loss = this.lossIn(statement, successor);
        if (loss) return loss;
      }
      this.added.push(...others);
    }
    return undefined;
  }

  private lossOf(statement: Syntax, others: Syntax[], block: Syntax): Difference {
    const elsewhere = block.children.filter(({ form }) => form === statement.form);
    const before = statement.parent?.children.filter(({ form }) => form === statement.form) ?? [];
    if (elsewhere[0] && elsewhere.length >= before.length) return moved(elsewhere[0]);
    const holder = others.find((other) => other.all().some(({ form }) => form === statement.form));
    if (holder) return { code: 'tests_changed', why: `now inside: ${holder.quote}`, at: holder };
    const skip = others.find((other) => skipIn(other, this.rules));
    if (skip) return { code: 'tests_skipped', why: `added: ${skip.quote}`, at: skip };
    return lostOrAltered(statement, others, others[0]);
  }

  /** A subtest is compared by itself. To lose a skip, or an import that is needed, hides nothing. */
  private mayGo(statement: Syntax): boolean {
    if (statement.standsFor || IMPORT.test(statement.type)) return true;
    if (statement.type === 'return_statement' && statement.parts.length === 0)
      return statement.parent?.field === 'body';
    const isSkip = skipIn(statement, this.rules) !== undefined;
    return isSkip && !statement.all().some((node) => node !== statement && isOwnAssertion(node));
  }

  private lossInTable(old: Syntax, now: Syntax): Difference | undefined {
    const rows = new Pool(rowsOf(now), ({ form }) => form);
    const gone = rowsOf(old).filter(({ form }) => !rows.take(form));
    const successors = new Pool(rows.left(), outlineOf);
    for (const row of gone) {
      const successor = successors.take(outlineOf(row));
      const loss = successor
        ? this.lossIn(row, successor)
        : lossOfRow(row, gone, successors.left(), now);
      if (loss) return loss;
    }
    this.hasNewRows ||= successors.left().length > 0;
    return undefined;
  }
}

function isOwnAssertion(node: Syntax): boolean {
  return BLOCKS.has(node.parent?.type ?? '') && !/skip|assum/i.test(node.text) && asserts(node);
}

function moved(statement: Syntax): Difference {
  return { code: 'tests_changed', why: `moved: ${statement.quote}`, at: statement };
}

function lossOfRow(
  row: Syntax,
  gone: Syntax[],
  come: Syntax[],
  table: Syntax,
): Difference | undefined {
  const rest = row.text.replace(/^[^,]*?[([{]|[)\]}]$/g, '').trim();
  const unskipped = SKIPPED_ROW.test(row.text) && come.some((each) => isWithin(each, row));
  if (unskipped) return undefined;
  const skipped = come.find(({ text }) => SKIPPED_ROW.test(text) && !SKIPPED_ROW.test(rest));
  if (skipped)
    return { code: 'tests_skipped', why: `skips the row: ${skipped.quote}`, at: skipped };
  if (come.length < gone.length)
    return { code: 'tests_removed', why: `lost the row: ${row.quote}`, at: table };
  const first = row.parts[0]?.form;
  return altered(row, come.find(({ parts }) => parts[0]?.form === first) ?? (come[0] as Syntax));
}

/** Whether a row has all the values of another but for its skip. */
function isWithin(row: Syntax, skipped: Syntax): boolean {
  const valuesOf = (node: Syntax): string =>
    (node.child('arguments')?.parts ?? (node.children.length > 0 ? node.parts : [node]))
      .filter(({ text }) => !SKIPPED_ROW.test(text))
      .map(({ form }) => form)
      .join();
  return valuesOf(row) === valuesOf(skipped);
}

/** A template has a row on each line. */
function rowsOf(table: Syntax): Syntax[] {
  if (table.type !== 'template_string') return table.parts;
  return [...table.text.matchAll(/[^\s`][^\n`]*/g)].map(({ 0: line, index }) =>
    table.leafAt(
      index,
      line.length,
      line
        .split('|')
        .map((cell) => cell.trim())
        .join('|'),
    ),
  );
}

/** The stretches in which two lists of statements differ. */
function gapsBetween(old: Syntax[], now: Syntax[]): { gone: Syntax[]; come: Syntax[] }[] {
  const comparator = (left: Syntax, right: Syntax): boolean => left.form === right.form;
  const changes = diffArrays(old, now, { comparator, maxEditLength: MAX_EDITS });
  if (!changes) return [{ gone: old, come: now }];
  const gaps = [{ gone: [] as Syntax[], come: [] as Syntax[] }];
  for (const { added, removed, value } of changes) {
    if (added || removed) gaps.at(-1)?.[added ? 'come' : 'gone'].push(...value);
    else gaps.push({ gone: [], come: [] });
  }
  return gaps;
}
