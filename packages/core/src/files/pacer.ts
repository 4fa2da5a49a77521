import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 8;

/** Lets a long synchronous job share its thread: `if (pacer.isDue()) await pacer.rest()`. */
export class Pacer {
  private sliceStart = performance.now();

  isDue(): boolean {
    return performance.now() - this.sliceStart > SLICE_MS;
  }

  async rest(): Promise<void> {
    await nextTurn();
    this.sliceStart = performance.now();
  }
}
