/** The hub's own format, which the reporters in `test-runners/support` write: a line of JSON for each test. */

import * as z from 'zod';
import { linesOf, ReportError, type ReportFormat } from '../test-result.ts';
import { fileOfClass } from './junit.ts';

/** It comes first, and again where another process adds to the file. Alone, it says that no test ran. */
const HEADER = '{"repohub_tests":1}';

const text = z.string().nullish();
const testSchema = z.object({
  name: z.string(),
  outcome: z.enum(['passed', 'failed', 'skipped']),
  file: text,
  /** It leads to the file where a runner knows none. */
  class: text,
  message: text,
  detail: text,
  /** The runner stopped after it. */
  abort: z.boolean().optional(),
});

export const testLines: ReportFormat = {
  recognises: (sample) => sample.startsWith(HEADER),
  read: (report, files) =>
    [...linesOf(report)]
      .filter((line) => line !== HEADER)
      .map((line) => {
        const { name, outcome, file, class: owner, message, detail, abort } = testIn(line);
        const path = file ? files.find(file) : owner ? fileOfClass(owner, files) : undefined;
        return {
          name,
          file: path,
          outcome,
          message: message || undefined,
          detail: detail ?? '',
          isAbort: abort,
        };
      }),
};

function testIn(line: string): z.output<typeof testSchema> {
  try {
    return testSchema.parse(JSON.parse(line));
  } catch {
    throw new ReportError(`a line is no test: ${line.slice(0, 100)}`);
  }
}
