/** What the runs of a plan show to be amiss, whatever the code says. */

import {
  type CheckFacts,
  type Finding,
  type NamedTest,
  type TestHistory,
  type TracedRun,
  unlessRefused,
} from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { linkStatIfPresent } from '@repohub/core/files';
import type { DoubtCode } from '../replies.ts';
import type { Change } from './change.ts';
import { type Concern, concern } from './doubts.ts';

const MAX_TEST_FILE_BYTES = 2 * 1024 * 1024;

/** Without a change, as outside Git, every test that a run has reported counts as one of the base. */
export class RunConcerns {
  private readonly changed: Map<string, Change['files'][number]>;
  /** The files whose code shows a skip or a removal. A person should have to accept that only once. */
  private readonly doubtedByCode: Set<string>;
  private readonly texts = new Map<string, string>();

  constructor(
    private readonly root: string,
    private readonly change: Change | undefined,
    findings: Finding[],
  ) {
    const silenced = findings.filter(
      ({ code }) => code === 'tests_skipped' || code === 'tests_removed',
    );
    this.doubtedByCode = new Set(silenced.map(({ file }) => file));
    this.changed = new Map(change?.files.map((file) => [file.path, file]));
  }

  /** The code shows whether a test of the base was renamed or replaced. Without it, that is not known. */
  stillFailing({ stillFailing }: TestHistory): Concern[] {
    const wasTakenAway = (test: NamedTest): boolean =>
      (this.wasBroughtIn(test) || this.mayHaveMoved(test)) && !this.isWritten(test);
    return stillFailing
      .filter((test) => !(this.change && test.isReplaced) && !wasTakenAway(test))
      .map((test) =>
        about(test, 'still_failing', 'failed during the plan, and has not passed since'),
      );
  }

  /** A file's status time cannot be set back, so it shows that a run met the file as it is now. */
  onPresentTests({ failures }: TestHistory): TestHistory['failures'] {
    return failures.filter(({ file = '', failedAt }) => {
      const stats = this.changed.has(file) ? linkStatIfPresent(`${this.root}/${file}`) : undefined;
      return stats !== undefined && stats.ctimeMs < failedAt;
    });
  }

  ofPass({ flaky, vanished, skipped }: TracedRun, { inputs }: CheckFacts): Concern[] {
    return [
      ...flaky.map((test) =>
        about(test, 'flaky', 'both failed and passed on these bytes', inputs.digest),
      ),
      ...vanished
        .filter((test) => this.isOfBaseAndStillThere(test))
        .map((test) => about(test, 'tests_removed', 'ran earlier in the plan, and no longer runs')),
      ...skipped
        .filter((test) => !test.file || this.isOfBaseAndStillThere(test))
        .map((test) => about(test, 'tests_skipped', 'ran earlier in the plan, and is now skipped')),
    ];
  }

  /** A test that is gone from the code is judged by the code. */
  private isOfBaseAndStillThere(test: NamedTest): boolean {
    if (!this.change) return true;
    if (!test.file || this.doubtedByCode.has(test.file)) return false;
    if (this.wasBroughtIn(test) || !this.isWritten(test)) return false;
    const changed = this.changed.get(test.file);
    return !changed || holds(changed.before, test);
  }

  /** If a test of the base were lost, and not moved or renamed, the code would show that. */
  private mayHaveMoved(test: NamedTest): boolean {
    const { file = '' } = test;
    return !this.doubtedByCode.has(file) && holds(this.changed.get(file)?.before, test);
  }

  private wasBroughtIn({ file = '' }: NamedTest): boolean {
    return this.change?.broughtIn.has(file) ?? false;
  }

  private isWritten(test: NamedTest): boolean {
    const { file = '' } = test;
    const read = (): string =>
      readProjectFile({ root: this.root }, file, 'The test', MAX_TEST_FILE_BYTES).bytes.toString();
    if (!this.texts.has(file)) this.texts.set(file, unlessRefused(read) ?? '');
    return holds(this.texts.get(file), test);
  }
}

/** Go names a subtest after its test and a slash, and writes its spaces as underscores. */
function holds(text: string | undefined, { file, title }: NamedTest): boolean {
  const parts = file?.endsWith('.go') ? title.split('/') : [title];
  return parts.every((part) => text?.includes(part) || text?.includes(part.replaceAll('_', ' ')));
}

function about({ name, file }: NamedTest, code: DoubtCode, why: string, content = ''): Concern {
  return concern({ code, file, test: name, why, content });
}
