import { watch } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { readIfPresent } from '@repohub/core/files';
import { programsOnPath } from '@repohub/core/toolchains';
import { FSWatcher } from 'chokidar';
import { isRemoteMount } from './remote-mounts.ts';
import type { OnChange, TreeWatcher, WatcherBackend } from './tree-watcher.ts';
import { WatchmanWatcher } from './watchman.ts';

export interface WatcherSettings {
  backend: WatcherBackend | 'auto';
  /** The most folders that the native backend watches, over all projects. */
  maxWatches: number;
}

export function createWatcher(root: string, settings: WatcherSettings): TreeWatcher {
  const backend = settings.backend === 'auto' ? bestBackendFor(root) : settings.backend;
  if (backend === 'native') return new NativeWatcher(settings.maxWatches);
  if (backend === 'watchman') return new WatchmanWatcher(root);
  const isRecursive = backend === 'chokidar' && process.platform === 'darwin';
  return new ChokidarWatcher(backend, isRecursive ? root : undefined);
}

function bestBackendFor(root: string): WatcherBackend {
  if (process.platform === 'linux') return isRemoteMount(root) ? 'polling' : 'native';
  const isInstalled = programsOnPath('watchman', process.env.PATH ?? '').length > 0;
  return isInstalled && !isRemoteMount(root) ? 'watchman' : 'chokidar';
}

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
class NativeWatcher implements TreeWatcher {
  readonly backend = 'native';
  private lossesSeen = suspectedLosses;

  constructor(private readonly maxWatches: number) {}

  watch(folder: string, onChange: OnChange): (() => void) | undefined {
    if (openWatches >= this.maxWatches || isRemoteMount(folder)) return undefined;
    let handle: ReturnType<typeof watch>;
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

const POLL_INTERVAL_MS = 5000;

/** The portable backend. Its events come late, so they only start indexing ahead of a search. */
export class ChokidarWatcher implements TreeWatcher {
  private readonly listeners = new Map<string, OnChange>();
  private readonly watcher: FSWatcher;
  private foldersToAdd: string[] = [];

  /**
   * With `recursiveRoot`, one watch of that folder serves all below it. macOS needs that: a watch
   * for each folder would run into the 4,096 paths that FSEvents takes.
   */
  constructor(
    readonly backend: 'chokidar' | 'polling',
    private readonly recursiveRoot?: string,
  ) {
    const isUnfollowed = (file: string): boolean =>
      file !== recursiveRoot && !this.listeners.has(path.dirname(file));
    this.watcher = new FSWatcher({
      ignoreInitial: true,
      followSymlinks: false,
      usePolling: backend === 'polling',
      interval: POLL_INTERVAL_MS,
      binaryInterval: POLL_INTERVAL_MS,
      // Given any depth, chokidar watches folder by folder.
      ...(recursiveRoot ? { backend: 'native-recursive', ignored: isUnfollowed } : { depth: 0 }),
    });
    this.watcher.on('all', (_event, changed) => {
      this.listeners.get(path.dirname(changed))?.(path.basename(changed));
    });
    // No answer depends on an event, so a failed watch costs nothing but time.
    this.watcher.on('error', () => undefined);
  }

  watch(folder: string, onChange: OnChange): () => void {
    const hasOwnWatch = (this.recursiveRoot ?? folder) === folder;
    if (hasOwnWatch && !this.listeners.has(folder)) this.addSoon(folder);
    this.listeners.set(folder, onChange);
    return () => {
      // A newer watch of the same folder has taken over when the listener differs.
      if (this.listeners.get(folder) !== onChange) return;
      this.listeners.delete(folder);
      if (hasOwnWatch) this.watcher.unwatch(folder);
    };
  }

  async settle(): Promise<boolean> {
    return false;
  }

  close(): Promise<void> {
    this.listeners.clear();
    return this.watcher.close();
  }

  private addSoon(folder: string): void {
    if (this.foldersToAdd.push(folder) > 1) return;
    setImmediate(() => {
      const folders = this.foldersToAdd.filter((candidate) => this.listeners.has(candidate));
      this.foldersToAdd = [];
      if (folders.length > 0) this.watcher.add(folders);
    });
  }
}
