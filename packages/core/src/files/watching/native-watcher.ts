import { type FSWatcher, watch } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { readIfPresent } from '../if-present.ts';
import { isRemoteMount } from './mounts.ts';
import type { TreeWatcher } from './tree-watcher.ts';

const QUEUE_LIMIT = Number(readIfPresent('/proc/sys/fs/inotify/max_queued_events') ?? 16_384);

// All watches of a thread share one kernel queue, so these are counted across projects.
let openWatches = 0;
let eventsThisTurn = 0;
let suspectedLosses = 0;

/** Node hides the kernel's overflow notice. A loop turn that drains a long queue reveals it. */
function countEvent(): void {
  if (eventsThisTurn === 0) {
    setImmediate(() => {
      eventsThisTurn = 0;
    });
  }
  if (++eventsThisTurn === QUEUE_LIMIT >>> 1) suspectedLosses++;
}

/** One `fs.watch` per folder. On Linux an event is queued before the write that caused it returns. */
export class NativeWatcher implements TreeWatcher {
  readonly backend = 'native';
  private lossesSeen = suspectedLosses;

  constructor(private readonly maxWatches: number) {}

  watch(folder: string, onChange: (name: string) => void): (() => void) | undefined {
    if (openWatches >= this.maxWatches || isRemoteMount(folder)) return undefined;
    let handle: FSWatcher;
    try {
      handle = watch(folder, (_event, name) => {
        countEvent();
        if (name === null) suspectedLosses++;
        else onChange(name);
      });
    } catch {
      return undefined;
    }
    handle.on('error', () => suspectedLosses++);
    openWatches++;

    return () => {
      handle.close();
      openWatches--;
      // Ending a watch queues an event that no listener sees.
      countEvent();
    };
  }

  async settle(): Promise<boolean> {
    // The first turn may have polled before this call; the second has certainly polled after it.
    await nextTurn();
    await nextTurn();
    const hasLostNothing = this.lossesSeen === suspectedLosses;
    this.lossesSeen = suspectedLosses;
    return hasLostNothing && process.platform === 'linux';
  }

  async close(): Promise<void> {
    // The tree ends each watch itself, and nothing else is held.
  }
}
