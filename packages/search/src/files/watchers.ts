import { statfsSync, watch } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { readIfPresent } from '@repohub/core/files';
import { FSWatcher } from 'chokidar';

export type WatcherBackend = 'native' | 'chokidar' | 'polling';

export interface WatcherSettings {
  backend: WatcherBackend | 'auto';
  /** The most folders that the native backend watches, over all projects. */
  maxWatches: number;
}

/** Reports which names in a folder deserve another look. */
export interface TreeWatcher {
  readonly backend: WatcherBackend;
  /** Returns the function that ends the watch, or undefined if the folder cannot be watched. */
  watch(folder: string, onChange: (name: string) => void): (() => void) | undefined;
  /**
   * Resolves to true once every change made before the call has been reported. False means that
   * the watcher cannot vouch for that, and the caller must look at every file.
   */
  settle(): Promise<boolean>;
  close(): Promise<void>;
}

export function createWatcher(root: string, settings: WatcherSettings): TreeWatcher {
  const backend = settings.backend === 'auto' ? bestBackendFor(root) : settings.backend;
  if (backend === 'native') return new NativeWatcher(settings.maxWatches);
  const isRecursive = backend === 'chokidar' && process.platform === 'darwin';
  return new ChokidarWatcher(backend, isRecursive ? root : undefined);
}

function bestBackendFor(root: string): WatcherBackend {
  if (process.platform !== 'linux') return 'chokidar';
  return isRemoteMount(root) ? 'polling' : 'native';
}

/** Linux's numbers for the file systems that another machine, or a VM's host, can write to. */
const REMOTE_FILE_SYSTEMS: ReadonlySet<number> = new Set([
  0x6969, // NFS
  0x517b, // SMB
  0xff534d42, // CIFS
  0xfe534d42, // SMB2
  0x65735546, // FUSE: sshfs, virtiofs, gRPC FUSE
  0x6a656a63, // Docker Desktop's shared folders
  0x01021997, // 9P: Windows drives under WSL
  0x786f4256, // VirtualBox shared folders
  0x7c7c6673, // Parallels shared folders
  0x00c36400, // Ceph
  0x5346414f, // AFS
  0x0bd00bd0, // Lustre
]);

/** Whether files here can change without this kernel sending an event. */
function isRemoteMount(folder: string): boolean {
  try {
    return REMOTE_FILE_SYSTEMS.has(statfsSync(folder).type >>> 0);
  } catch {
    return false;
  }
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

  watch(folder: string, onChange: (name: string) => void): (() => void) | undefined {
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
  private readonly listeners = new Map<string, (name: string) => void>();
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

  watch(folder: string, onChange: (name: string) => void): () => void {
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
