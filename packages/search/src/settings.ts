import type { WatcherSettings } from '@repohub/core/files';

export interface SearchSettings {
  /** Holds only what can be built again. */
  indexDirectory: string;
  watcher: WatcherSettings;
  /** How many threads one search may use. */
  threads: number;
  /** A ripgrep to use in place of the packaged one. */
  ripgrepPath: string | undefined;
}
