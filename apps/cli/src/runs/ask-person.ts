import { createInterface } from 'node:readline';
import { type ApprovalRequest, type Decision, DURATION_TITLES } from '@repohub/core/approvals';
import { remark } from '../output.ts';

const WORDS: Record<Decision, string[]> = {
  once: ['o', 'once'],
  session: ['s', 'session'],
  until_changed: ['a', 'always'],
  deny: ['n', 'no'],
};

/** Reads decisions from standard input. It must be closed. */
export class PersonAtTerminal {
  private readonly reader = createInterface({ input: process.stdin });
  private readonly lines = this.reader[Symbol.asyncIterator]();

  /** Undefined for an empty answer, and when the input ends. */
  async decide({ prompt, durations }: ApprovalRequest): Promise<Decision | undefined> {
    const choices = durations.map(
      (duration) => `[${WORDS[duration][0]}] ${DURATION_TITLES[duration]}`,
    );
    remark(prompt);
    for (;;) {
      process.stderr.write(`Allow? ${choices.join('  ')}  [n] No: `);
      const answer = String((await this.lines.next()).value ?? '')
        .trim()
        .toLowerCase();
      if (!process.stdin.isTTY) remark(answer);
      if (answer === 'y' || answer === 'yes') return durations[0];
      const decision = [...durations, 'deny' as const].find((choice) =>
        WORDS[choice].includes(answer),
      );
      if (decision || answer === '') return decision;
    }
  }

  close(): void {
    this.reader.close();
  }
}
