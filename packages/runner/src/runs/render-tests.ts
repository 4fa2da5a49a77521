import { nameSome, plural, printable } from '@repohub/core';
import type { ResultsPage, SomeTests, TestFailure, TestSummary } from './replies.ts';

const MAX_NAMED_PER_CAUSE = 3;

export function renderTests(tests: TestSummary): string[] {
  const { passed, failed, skipped, failures, passes = [], causes_omitted } = tests;
  const lines = [
    `tests: ${failed} failed, ${passed} passed, ${skipped} skipped`,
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
      .slice(0, MAX_NAMED_PER_CAUSE);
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
  const names = others.map((other) => other.name);
  return [
    `FAIL ${name}${message ? `: ${message}` : ''}`,
    ...(location ? [`  at ${printable(location)}`] : []),
    ...(cause_count
      ? [`  same cause: ${nameSome(names, cause_count - 1)}`.replace(':  and', ':')]
      : []),
  ];
}

function renderSome(label: string, tests: SomeTests | undefined): string[] {
  return tests ? [`${label}: ${nameSome(tests.first, tests.count)}`] : [];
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
