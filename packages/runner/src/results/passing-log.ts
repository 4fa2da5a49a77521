/** What only the passing tests of a failed run printed. A reply leaves it out of the output's tail. */

import { writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { maskText } from '../processes/masker.ts';
import { readSlice } from '../runs/read-slice.ts';
import { linesOf, type ReportedTest } from './test-result.ts';

const FILE = 'passing.log';
/** A tail is made from less than this. */
const KEPT_LENGTH = 65_536;

export function storePassingLog(runFolder: string, tests: ReportedTest[], secrets: string[]): void {
  const log = tests.map(({ printed = '' }) => printed).join('');
  if (!log) return;
  const ofFailures = new Set(tests.flatMap(({ detail = '' }) => [...linesOf(detail)]));
  const lines = [...linesOf(log)].filter((line) => !ofFailures.has(line));
  const text = maskText(stripVTControlCharacters(lines.join('\n')), secrets).slice(-KEPT_LENGTH);
  try {
    writeFileSync(`${runFolder}/${FILE}`, text, { mode: 0o600 });
  } catch {
    // Without the file, the tail only says more than it needs to.
  }
}

export function passingLinesIn(runFolder: string): Set<string> {
  const { bytes } = readSlice(`${runFolder}/${FILE}`, -KEPT_LENGTH, KEPT_LENGTH);
  return new Set(linesOf(bytes.toString()));
}
