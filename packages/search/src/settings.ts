import type { WatcherSettings } from './files/watchers.ts';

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

export type ModelSource =
  { kind: 'folder'; name: string; folder: string } | NamedModel | RemoteModel;

/** A model that is fetched from a Hugging Face server into `folder`, once. */
export interface NamedModel {
  kind: 'hub';
  name: string;
  revision: string;
  folder: string;
  endpoint: string;
  token: string | undefined;
  /** Only a copy that is already there may be used. */
  isOffline: boolean;
}

/** An OpenAI-compatible embeddings service. */
export interface RemoteModel {
  kind: 'remote';
  name: string;
  url: string;
  key: string | undefined;
}
