import { median, percentile, printTable } from '../bench/measure.ts';
import type { Mix } from './agent.ts';
import type { CallTime, Tally } from './tally.ts';
import type { Vitals } from './vitals.ts';

export interface Sample extends Vitals {
  acknowledgedWrites: number;
}

/** How much more the last third of a run may hold than its middle third. The first is warm-up. */
const MAX_GROWTH = 1.1;
const LEVEL_VITALS = ['residentMB', 'descriptors', 'watches', 'threads', 'indexMB'] as const;
/** Slow clients take their share of the processors. Waiting for one would cost far more. */
const MAX_SLOWDOWN = 4;

/** An action whose every answer was partial has shown nothing. */
export function uncheckedActions(tally: Tally, mix: Mix): string[] {
  return Object.keys(mix)
    .filter((action) => !tally.checked.has(action))
    .map((action) => `${action} was never checked`);
}

export function printOutcomes(tally: Tally): void {
  printTable([['Action', 'Checked'], ...[...tally.checked].sort()]);
  if (tally.admitted.size > 0) printTable([['Said to be partial', 'Answers'], ...tally.admitted]);
}

function thirdsOf(samples: Sample[]): Sample[][] {
  const size = Math.floor(samples.length / 3);
  return [0, 1, 2].map((third) => samples.slice(third * size, (third + 1) * size));
}

/** Prints what the hub held, and gives what was not level. */
export function reportVitals(samples: Sample[]): string[] {
  const thirds = thirdsOf(samples);
  const rows = LEVEL_VITALS.map((name) => ({
    name: name as string,
    values: thirds.map((third) => median(third.map((sample) => sample[name]))),
  }));
  rows.push({ name: 'durable KB for each write', values: thirds.map(kilobytesForEachWrite) });
  printTable([
    ['Held', 'First third', 'Second', 'Last'],
    ...rows.map(({ name, values }) => [name, ...values]),
  ]);
  return rows
    .filter(({ values: [, middle = 0, last = 0] }) => last > middle * MAX_GROWTH)
    .map(({ name }) => `${name} is not level`);
}

function kilobytesForEachWrite(samples: Sample[]): number {
  const [first, last] = [samples[0], samples.at(-1)] as [Sample, Sample];
  const writes = last.acknowledgedWrites - first.acknowledgedWrites;
  return ((last.durableMB - first.durableMB) * 1000) / writes;
}

/** Prints each tool's times, alone and beside the slow clients, and gives those that were held up. */
export function reportTimes(calls: CallTime[]): string[] {
  const tools = [...new Set(calls.map(({ tool }) => tool))].sort();
  const rows = [...tools, 'all'].map((name) => {
    const own = calls.filter(({ tool }) => tool === name || name === 'all');
    const [alone, beside] = [false, true].map((isBeside) =>
      own.filter((call) => call.isBesideSlowClients === isBeside).map((call) => call.milliseconds),
    ) as [number[], number[]];
    const times = [alone, beside].flatMap((list) => [median(list), percentile(list, 0.95)]);
    return { name, count: own.length, times, slowdown: median(beside) / median(alone) };
  });
  printTable([
    ['Tool', 'Calls', 'Median ms', 'p95', 'Beside slow clients', 'p95'],
    ...rows.map(({ name, count, times }) => [name, count, ...times]),
  ]);
  return rows.filter((row) => row.slowdown > MAX_SLOWDOWN).map((row) => `${row.name} was held up`);
}
