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
const YES = /^y(?:es)?$/i;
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
      const answer = await this.ask(
        `Allow? ${choices.join('  ')}  [n] No  [n REASON] No, and why:`,
      );
      if (answer === '') return undefined;
      const refusal = REFUSAL.exec(answer);
      if (refusal) return { decision: 'deny', reason: refusal[1] };
      const word = answer.toLowerCase();
      const isYes = YES.test(answer);
      const decision = durations.find((duration) => isYes || WORDS[duration].includes(word));
      if (decision) return { decision };
    }
  }

  /** Anything but a yes is a no. */
  async agrees(question: string): Promise<boolean> {
    return YES.test(await this.ask(`${question} [y/N]`));
  }

  close(): void {
    this.reader.close();
  }

  private async ask(question: string): Promise<string> {
    process.stderr.write(`${question} `);
    const { value = '', done } = await this.lines.next();
    const answer = String(value).trim();
    // A terminal has shown the answer and its line end, if there was one.
    if (done || !process.stdin.isTTY) remark(answer);
    return answer;
  }
}
