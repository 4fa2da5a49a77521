/** Which tests newly fail or newly pass, against what each did when it last ran. */

import type { TestSummary } from '../runs/replies.ts';
import { loadResults } from './stored-results.ts';
import type { TestOutcome, TestResult } from './test-result.ts';

const MAX_NAMED = 5;

export interface EarlierRun {
  folder: string;
  /** It would have run every test of the present run, so one that it lacks is new. */
  coversAll: boolean;
}

/** `earlier` has the entry's runs, newest first. A narrowed one speaks only for its own tests. */
export function compareWithEarlier(
  tests: TestResult[],
  earlier: EarlierRun[],
): Pick<TestSummary, 'newly_failing' | 'newly_passing'> {
  const now = outcomesOf(tests);
  const before = new Map<string, TestOutcome>();
  let areOthersNew = false;
  for (const { folder, coversAll } of earlier) {
    const results = loadResults(folder, 'tests') ?? [];
    for (const [key, outcome] of outcomesOf(results)) {
      if (now.has(key) && !before.has(key)) before.set(key, outcome);
    }
    // A run in which nothing passed may never have got to its tests.
    areOthersNew = coversAll && results.some(({ outcome }) => outcome === 'passed');
    if (areOthersNew || before.size === now.size) break;
  }

  const where = (isMeant: (then: TestOutcome | undefined, outcome: TestOutcome) => boolean) => {
    const names = [...now].filter(([key, outcome]) => isMeant(before.get(key), outcome));
    const first = names.slice(0, MAX_NAMED).map(([name]) => name);
    return names.length > 0 ? { count: names.length, first } : undefined;
  };
  return {
    newly_failing: where(
      (then, outcome) => outcome === 'failed' && (then ? then !== 'failed' : areOthersNew),
    ),
    newly_passing: where((then, outcome) => outcome === 'passed' && then === 'failed'),
  };
}

/** By name. Where several tests share one, the worst outcome stands for them all. */
function outcomesOf(tests: TestResult[]): Map<string, TestOutcome> {
  const outcomes = new Map<string, TestOutcome>();
  for (const { name, outcome } of tests) {
    const known = outcomes.get(name);
    if (!known || known === 'skipped' || outcome === 'failed') outcomes.set(name, outcome);
  }
  return outcomes;
}
