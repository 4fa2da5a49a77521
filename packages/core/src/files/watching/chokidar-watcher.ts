import path from 'node:path';
import { FSWatcher } from 'chokidar';
import type { TreeWatcher } from './tree-watcher.ts';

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
