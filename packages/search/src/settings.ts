import type { WatcherSettings } from '@repohub/core/files';

export interface SearchSettings {
  /** Holds only what can be built again. */
  indexDirectory: string;
  watcher: WatcherSettings;
  /** How many threads one search may use. */
  threads: number;
  /** A ripgrep to use in place of the packaged one. */
  ripgrepPath: string | undefined;
  /** A project with more files than this is not ranked until a search asks for it. */
  eagerFiles: number;
  /** Undefined when embeddings are off. */
  embeddings: ModelSource | undefined;
}

/** The files of one project that the operator has named. */
export interface SearchSources {
  /** Files of tags, from the project's top. */
  symbolIndexes: string[];
  /** Looked for in each folder on the way to a path. */
  ruleFiles: string[];
}

export type ModelSource =
  | { kind: 'folder'; name: string; folder: string }
  /** It is fetched from `endpoint` into `folder`, once. */
  | { kind: 'hub'; name: string; folder: string; endpoint: string }
  | RemoteModel;

/** An OpenAI-compatible embeddings service. */
export interface RemoteModel {
  kind: 'remote';
  name: string;
  url: string;
  key: string | undefined;
}
