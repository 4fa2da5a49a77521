import { nameSome, plural, printable } from '@repohub/core';
import type { ResultsPage, SomeTests, TestFailure, TestSummary } from './replies.ts';

const MAX_NAMED_PER_CAUSE = 3;
/** So few failures are all named, which saves a call. */
const FEW_FAILURES = 8;
/** A test's file, package or group, with the mark after it. */
const GROUP = /^.*(?:::| > |\/)/s;
/** A shorter start is easier to read than to look up. */
const MIN_SHARED_LENGTH = 20;

export function renderTests(tests: TestSummary): string[] {
  const { passed, failed, skipped, failures, passes = [], causes_omitted } = tests;
  const lines = [
    `tests: ${failed} failed, ${passed} passed, ${skipped} skipped`,
    ...renderSome(
      'cut short, so later tests did not run and are not counted; stopped at',
      tests.aborted_at,
    ),
    ...renderSome('newly failing', tests.newly_failing),
    ...renderSome('newly passing', tests.newly_passing),
    ...passes
      .filter((name) => !tests.newly_passing?.first.includes(name))
      .map((name) => `PASS ${name}`),
  ];
  let namedCount = 0;
  for (const [at, first] of failures.entries()) {
    const isOfCause = ({ cause }: TestFailure): boolean =>
      cause !== undefined && cause === first.cause;
    if (failures.slice(0, at).some(isOfCause)) continue;
    const others = failures
      .slice(at + 1)
      .filter(isOfCause)
      .slice(0, failed <= FEW_FAILURES ? FEW_FAILURES : MAX_NAMED_PER_CAUSE);
    lines.push(...renderCause(first, others));
    namedCount += 1 + others.length;
  }
  if (namedCount < failed) {
    const causes = causes_omitted ? `, among them ${plural(causes_omitted, 'more cause')}` : '';
    lines.push(
      `${failed - namedCount} of the failed tests not named${causes}: run_inspect with action tests lists all.`,
    );
  }
  return lines;
}

function renderCause(
  { name, message, location, cause_count }: TestFailure,
  others: TestFailure[],
): string[] {
  const names = shortened([name, ...others.map((other) => other.name)]).slice(1);
  return [
    `FAIL ${name}${message ? `: ${message}` : ''}`,
    ...(location ? [`  at ${printable(location)}`] : []),
    ...(cause_count
      ? [`  same cause: ${nameSome(names, cause_count - 1, FEW_FAILURES)}`.replace(':  and', ':')]
      : []),
  ];
}

function renderSome(label: string, tests: SomeTests | undefined): string[] {
  return tests ? [`${label}: ${nameSome(shortened(tests.first), tests.count)}`] : [];
}

/** An ellipsis stands for the groups that a name shares with the one before it. */
function shortened(names: string[]): string[] {
  return names.map((name, at) => {
    const before = names[at - 1] ?? '';
    let same = 0;
    while (same < before.length && name[same] === before[same]) same++;
    const shared = GROUP.exec(name.slice(0, same))?.[0].length ?? 0;
    return shared >= MIN_SHARED_LENGTH ? `…${name.slice(shared)}` : name;
  });
}

/** Tests stand under their file, and the worst outcomes come first. */
export function renderResults({ items, total, next_offset }: ResultsPage): string[] {
  let heading = '';
  const lines = items.flatMap((item) => {
    const file = printable(item.file ?? 'in no known file');
    if (!('outcome' in item))
      return [`${file}: ran ${item.covered || 'none'}; missed ${item.missed || 'none'}`];
    const isNew = heading !== `${item.outcome}, ${file}:`;
    heading = `${item.outcome}, ${file}:`;
    return [...(isNew ? [heading] : []), `  ${printable(item.name)}`];
  });
  return next_offset
    ? [...lines, `${items.length} of ${total} shown; next offset ${next_offset}`]
    : lines;
}
