export type WatcherBackend = 'native' | 'watchman' | 'chokidar' | 'polling';

/** Without a name, the folder and each file in it must be checked. */
export type OnChange = (name?: string) => void;

/** Reports which names in a folder deserve another look. */
export interface TreeWatcher {
  readonly backend: WatcherBackend;
  /** Why it cannot vouch for the tree, although its kind can. */
  readonly problem?: string;
  /** Returns the function that ends the watch, or undefined if the folder cannot be watched. */
  watch(folder: string, onChange: OnChange): (() => void) | undefined;
  /**
   * Resolves to true once every change made before the call has been reported. False means that
   * the watcher cannot vouch for that, and the caller must look at every file.
   */
  settle(): Promise<boolean>;
  close(): Promise<void>;
}
