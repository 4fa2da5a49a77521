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
