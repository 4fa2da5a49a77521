import { createInterface } from 'node:readline';
import {
  type ApprovalRequest,
  type Decision,
  DURATION_TITLES,
  type Duration,
} from '@repohub/core/approvals';
import { remark } from '../output.ts';

const WORDS: Record<Duration, string[]> = {
  once: ['o', 'once'],
  session: ['s', 'session'],
  until_changed: ['a', 'always'],
};
const REFUSAL = /^no?(?:$|[\s,.:;!]+(.*))/i;

export interface Choice {
  decision: Decision;
  reason?: string;
}

/** Reads decisions from standard input. It must be closed. */
export class PersonAtTerminal {
  private readonly reader = createInterface({ input: process.stdin });
  private readonly lines = this.reader[Symbol.asyncIterator]();

  /** Undefined for an empty answer, and when the input ends. */
  async decide({ prompt, durations }: ApprovalRequest): Promise<Choice | undefined> {
    const choices = durations.map(
      (duration) => `[${WORDS[duration][0]}] ${DURATION_TITLES[duration]}`,
    );
    remark(prompt);
    for (;;) {
      process.stderr.write(`Allow? ${choices.join('  ')}  [n] No  [n REASON] No, and why: `);
      const answer = String((await this.lines.next()).value ?? '').trim();
      if (!process.stdin.isTTY) remark(answer);
      if (answer === '') return undefined;
      const refusal = REFUSAL.exec(answer);
      if (refusal) return { decision: 'deny', reason: refusal[1] };
      const word = answer.toLowerCase();
      const isYes = word === 'y' || word === 'yes';
      const decision = durations.find((duration) => isYes || WORDS[duration].includes(word));
      if (decision) return { decision };
    }
  }

  close(): void {
    this.reader.close();
  }
}
