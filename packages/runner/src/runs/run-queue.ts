import { HubError } from '@repohub/core';

interface Waiter {
  lane: string;
  admit(): void;
}

/** Lets so many runs go at once, and only one of each lane. Others start in the order they came. */
export class RunQueue {
  private readonly busyLanes = new Set<string>();
  private waiting: Waiter[] = [];

  constructor(
    private readonly maxConcurrent: number,
    private readonly maxQueued: number,
  ) {}

  isFree(lane: string): boolean {
    return this.busyLanes.size < this.maxConcurrent && !this.busyLanes.has(lane);
  }

  checkRoom(lane: string): void {
    if (this.isFree(lane) || this.waiting.length < this.maxQueued) return;
    throw new HubError(
      'runner_busy',
      `${this.busyLanes.size} runs are going and ${this.waiting.length} wait, which is the limit. ` +
        'Repeat the call when one has ended.',
    );
  }

  /** False if the signal ended the wait. Otherwise the caller must `leave`. */
  enter(lane: string, signal: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const waiter = { lane, admit: () => resolve(true) };
      this.waiting.push(waiter);
      signal.addEventListener('abort', () => {
        this.waiting = this.waiting.filter((other) => other !== waiter);
        resolve(false);
      });
      this.advance();
    });
  }

  leave(lane: string): void {
    this.busyLanes.delete(lane);
    this.advance();
  }

  private advance(): void {
    this.waiting = this.waiting.filter(({ lane, admit }) => {
      if (!this.isFree(lane)) return true;
      this.busyLanes.add(lane);
      admit();
      return false;
    });
  }
}
