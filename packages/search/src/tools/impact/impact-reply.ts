/** What `find_impact` answers. The fields that codesearch has keep their names. */

import {
  type MemoNote,
  nameSome,
  type OutdatedCheck,
  plural,
  printable,
  renderMemos,
  type TestCall,
  type Warning,
} from '@repohub/core';
import type { Change } from '../../code/impact/changed-symbols.ts';
import type { NameInText } from '../../code/impact/name-in-text.ts';
import type { TestReason } from '../../code/impact/nearest-tests.ts';
import type { Reference } from '../../code/references/describer.ts';
import type { Basis } from '../../code/references/marks.ts';
import { renderRemarks } from '../common/code-replies.ts';

export interface ChangedItem {
  file: string;
  /** Absent for what lies outside every symbol. */
  symbol?: string;
  /** `other`: only imports, comments or layout. */
  change: Change | 'other';
  line?: number;
  /** For a removed symbol: the file that now has it. */
  moved_to?: string;
  /** Lines that use it, and those that only have its name. */
  uses?: number;
  uses_by_name?: number;
  /** Only the nearest of the files that have its name were read. */
  may_have_more_uses?: true;
  /** For a removed symbol. */
  name_in_text?: NameInText;
}

export interface ImpactReference {
  file: string;
  start_line: number;
  end_line: number;
  kind: Reference['use'];
  basis: Basis;
  /** The id of what it uses, where the answer is about several symbols. */
  uses?: string;
  /** The symbol around it. */
  within?: string;
  text?: string;
}

export interface ImpactTest {
  file: string;
  reason: TestReason;
  /** The first few of its tests that reach the change. */
  names?: string[];
  count?: number;
  through?: string[];
  /** A step on the way is known by its name alone, and may mean something else. */
  by_name?: true;
  /** The arguments of `run_execute`. */
  run?: TestCall;
}

export interface ImpactReply {
  /** The commit that the worktree is compared with. */
  base?: string;
  resolved_symbol?: string;
  ambiguous?: true;
  candidates?: string[];
  changed?: ChangedItem[];
  references: ImpactReference[];
  totals?: Record<Basis, number>;
  /** Present only where a language server has looked. */
  diagnostics?: { file: string; line: number; message: string }[];
  /** What was and was not checked for errors. */
  diagnostics_scope?: string;
  tests?: ImpactTest[];
  checks?: OutdatedCheck[];
  memos?: (MemoNote & { path: string })[];
  diff?: string;
  /** Where the old name still stands after the diff. */
  name_in_text?: NameInText;
  note?: string;
  warnings?: Warning[];
}

const CHANGES: Record<ChangedItem['change'], string> = {
  added: 'added',
  removed: 'removed',
  signature: 'signature changed',
  body: 'changed',
  other: 'only imports, comments or layout changed',
};
const REASONS: Record<TestReason, string> = {
  changed: 'changed',
  uses: 'uses it',
  namesake: 'named after it',
  imports: 'imports it',
  mentions: 'names the file',
  words: 'has its words',
};

export function renderImpact(reply: ImpactReply): string {
  const { candidates = [], memos = [], diff } = reply;
  return [
    ...candidates.map(printable),
    ...renderErrors(reply),
    ...(reply.changed ? renderChanged(reply) : renderSymbol(reply)),
    ...renderTests(reply.tests ?? []),
    ...renderChecks(reply.checks ?? []),
    ...renderMemos(memos.map((memo) => ({ path: memo.path, memos: [memo] }))),
    ...renderRemarks({ ...reply, results: [] }),
    ...(diff ? [diff] : []),
  ].join('\n');
}

/** Each message is said once. */
function renderErrors({ diagnostics = [], diagnostics_scope }: ImpactReply): string[] {
  const places = new Map<string, string[]>();
  for (const { file, line, message } of diagnostics) {
    const known = places.get(message) ?? [];
    const isSameFile =
      diagnostics.find((each) => each.message === message && each.file === file)?.line !== line;
    places.set(message, [...known, isSameFile ? String(line) : `${printable(file)}:${line}`]);
  }
  const errors = [...places].map(([message, own]) => ` ${own.join(', ')}: ${message}`);
  return diagnostics_scope ? [diagnostics_scope, ...errors] : [];
}

function renderChanged({ changed = [], references, base }: ImpactReply): string[] {
  if (changed.length === 0) return [];
  const lines = [`Changed${base ? ` since ${base}` : ''}:`];
  for (const [at, item] of changed.entries()) {
    const { file, symbol, change } = item;
    const isAlone = changed.filter((other) => other.file === file).length === 1;
    if (file !== changed[at - 1]?.file && !isAlone) lines.push(printable(file));
    const start = isAlone ? printable(file) : ' ';
    const name = symbol ? `#${printable(symbol)}` : isAlone ? '' : 'outside its symbols';
    lines.push(
      `${start}${name}: ${item.moved_to ? `moved to ${printable(item.moved_to)}` : CHANGES[change]}${usesOf(item)}`,
    );
    lines.push(
      ...renderReferences(
        references.filter(({ uses }) => uses === `${file}#${symbol}`),
        '  ',
      ),
    );
  }
  return lines;
}

export function describeNameInText({ count, places, is_lower_bound }: NameInText): string {
  const where = 'strings, comments and other text';
  if (count === 0) return `not all ${where} were searched for the old name`;
  const lines = `${is_lower_bound ? 'at least ' : ''}${plural(count, 'line')}`;
  return `the old name still stands in ${lines} of ${where}: ${nameSome(places, count)}`;
}

function usesOf(item: ChangedItem): string {
  const { uses, uses_by_name: byName, may_have_more_uses, change, name_in_text } = item;
  if (uses === undefined) return '';
  if (change === 'removed') {
    const inCode = byName ? `${plural(byName, 'line')} may still use it` : 'no use is left';
    if (!name_in_text) return `; ${inCode}`;
    return `; ${inCode}${byName ? ', and' : ' in code, but'} ${describeNameInText(name_in_text)}`;
  }
  return `; ${plural(uses, 'use')}${may_have_more_uses ? ' nearby' : ''}${byName ? `, ${byName} more by name` : ''}`;
}

function renderSymbol({ resolved_symbol: id, references, totals }: ImpactReply): string[] {
  if (!id || !totals) return [];
  const { compiler, resolved, name } = totals;
  const counts = [
    compiler > 0 && `${compiler} from the compiler`,
    resolved > 0 && `${resolved} resolved`,
    name > 0 && `${name} by name only`,
  ];
  return [
    `${printable(id)}: ${counts.filter(Boolean).join(', ') || 'no use in code'}`,
    ...renderReferences(references, ' '),
  ];
}

/** Lines without their text share one line for each file. */
function renderReferences(references: ImpactReference[], indent: string): string[] {
  const lines: string[] = [];
  for (const [at, { file, start_line, within, text, basis }] of references.entries()) {
    const last = references[at - 1];
    const isSameFile = file === last?.file;
    const holder =
      within && !(isSameFile && within === last.within) ? ` #${printable(within)}` : '';
    const place = `${start_line}${holder}${basis === 'name' ? ' (by name)' : ''}`;
    if (text !== undefined)
      lines.push(`${indent}${isSameFile ? ' ' : `${printable(file)}:`}${place}: ${text}`);
    else if (isSameFile) lines[lines.length - 1] += `, ${place}`;
    else lines.push(`${indent}${printable(file)}:${place}`);
  }
  return lines;
}

/** The call is spelled out once for each entry. */
function renderTests(tests: ImpactTest[]): string[] {
  if (tests.length === 0) return [];
  const firstCalls = tests.flatMap(({ run }, at) =>
    run && tests.findIndex((other) => other.run?.capability_id === run.capability_id) === at
      ? run
      : [],
  );
  // The way of a guess says little, so all but the first file of the list share a line.
  const guesses = tests.filter(({ by_name }, at) => by_name && at > 0);
  const lines = tests
    .filter((test) => !guesses.includes(test))
    .map(({ file, reason, names, count, through, by_name, run }) => {
      const way = through?.length ? `through ${printable(through.join(', '))}` : REASONS[reason];
      const entry = firstCalls.length > 1 && run ? `; entry ${run.capability_id}` : '';
      return ` ${printable(file)} (${by_name ? 'perhaps ' : ''}${way}${entry})${names ? `: ${nameSome(names, count)}` : ''}`;
    });
  if (guesses.length > 0)
    lines.push(
      ` Perhaps, by a name alone: ${guesses.map(({ file }) => printable(file)).join(', ')}`,
    );
  const calls = firstCalls.map((call) => `Run one: run_execute ${JSON.stringify(call)}`);
  return ['Nearest tests (only a whole check proves):', ...lines, ...calls];
}

function renderChecks(checks: OutdatedCheck[]): string[] {
  const named = (wanted: OutdatedCheck['standing']): string[] =>
    checks.filter(({ standing }) => standing === wanted).map(({ check }) => check);
  const groups = {
    'Failing on these files': named('failed'),
    'Outdated checks': named('outdated'),
  };
  return Object.entries(groups).flatMap(([label, names]) =>
    names.length > 0 ? `${label}: ${names.map(printable).join(', ')}` : [],
  );
}
