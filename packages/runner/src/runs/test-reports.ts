import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { HubError, jsonBytes, preview, printable } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { JunitError, OtherXmlError, parseJunit, type TestCase } from '@repohub/core/junit';
import { maskText } from '../processes/masker.ts';
import { noteProblem } from './receipt.ts';
import type { Receipt } from './replies.ts';

const MAX_REPORT_BYTES = 16 * 1024 * 1024;
const MAX_TOTAL_BYTES = 64 * 1024 * 1024;
const MAX_FAILURES = 20;
const MAX_FAILURE_BYTES = 8192;

/** Adds to the receipt what the JUnit reports among the files that the run wrote say. */
export async function readTestReports(
  root: string,
  written: string[],
  secrets: string[],
  receipt: Receipt,
): Promise<void> {
  const reports: TestCase[][] = [];
  let room = MAX_TOTAL_BYTES;
  for (const path of written.filter((name) => /\.xml$/i.test(name))) {
    try {
      const { bytes } = readProjectFile(
        { root },
        path,
        'The report',
        Math.min(MAX_REPORT_BYTES, room),
      );
      room -= bytes.length;
      if (bytes.includes('<testsuite')) reports.push(parseJunit(bytes.toString()).cases);
    } catch (error) {
      if (!(error instanceof JunitError || error instanceof HubError)) throw error;
      if (error instanceof OtherXmlError) continue;
      noteProblem(
        receipt,
        `${printable(path)} was not read for tests: ${maskText(error.message, secrets)}`,
      );
    }
    await nextTurn();
  }
  if (reports.length === 0) return;

  const cases = reports.flat();
  const withStatus = (status: TestCase['status']): TestCase[] =>
    cases.filter((test) => test.status === status);
  const shown = (text: string, length: number): string =>
    preview(maskText(stripVTControlCharacters(text), secrets), length);
  let bytes = 0;
  const failures = withStatus('failed')
    .slice(0, MAX_FAILURES)
    .map(({ id, message }) => ({ name: shown(id, 200), message: message && shown(message, 400) }))
    .filter((failure) => {
      bytes += jsonBytes(failure);
      return bytes <= MAX_FAILURE_BYTES;
    });
  receipt.tests = {
    passed: withStatus('passed').length,
    failed: withStatus('failed').length,
    skipped: withStatus('skipped').length,
    failures,
  };
}
