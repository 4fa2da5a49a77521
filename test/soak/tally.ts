import { AssertionError } from 'node:assert';
import { Admitted } from './seat.ts';

export type Outcome = 'checked' | 'admitted' | 'unanswered' | 'wrong';

export interface CallTime {
  tool: string;
  milliseconds: number;
  isBesideSlowClients: boolean;
}

/** What came of every action. */
export class Tally {
  readonly checked = new Map<string, number>();
  /** By the code with which the hub said that an answer was partial or late. */
  readonly admitted = new Map<string, number>();
  readonly problems: string[] = [];
  readonly calls: CallTime[] = [];
  unanswered = 0;
  isBesideSlowClients = false;
  /** While it is set, a call may fail without the hub having failed it. */
  isHubKilled = false;

  noteCall(tool: string, milliseconds: number): void {
    this.calls.push({ tool, milliseconds, isBesideSlowClients: this.isBesideSlowClients });
  }

  async attempt(action: string, work: () => Promise<unknown>): Promise<Outcome> {
    try {
      await work();
      count(this.checked, action);
      return 'checked';
    } catch (error) {
      return this.judge(action, error as Error);
    }
  }

  private judge(action: string, error: Error & { code?: unknown }): Outcome {
    if (error instanceof Admitted) {
      count(this.admitted, error.message);
      return 'admitted';
    }
    if (error.code === 'deadline_exceeded') {
      count(this.admitted, error.code);
      return 'unanswered';
    }
    const isFromHub = 'correlation_id' in error || error instanceof AssertionError;
    if (this.isHubKilled && !isFromHub) {
      this.unanswered++;
      return 'unanswered';
    }
    const { actual, expected } = error as AssertionError;
    const difference = actual === undefined ? '' : JSON.stringify({ actual, expected });
    const problem = `${action}: ${error.code} ${error.message} ${difference}`.slice(0, 1500);
    this.problems.push(problem);
    // A run can take an hour, and is of no use after its first problem.
    if (this.problems.length === 1) console.error(`The first problem: ${problem}`);
    return 'wrong';
  }
}

function count(counts: Map<string, number>, name: string): void {
  counts.set(name, (counts.get(name) ?? 0) + 1);
}
