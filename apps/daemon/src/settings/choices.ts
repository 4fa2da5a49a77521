export const RESULT_MODES = ['compact', 'compatible', 'deduplicated', 'text'] as const;
export type ResultMode = (typeof RESULT_MODES)[number];

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export const WATCHERS = ['auto', 'native', 'watchman', 'chokidar', 'polling'] as const;

export const TOOL_SURFACES = ['typed.v1', 'toolbox.v1', 'core.v1'] as const;
export type ToolSurface = (typeof TOOL_SURFACES)[number];

/** What the command line and the environment say. Both beat the profile. */
export interface Overrides {
  stateDir?: string;
  port?: number;
  resultContent?: ResultMode;
  toolSurface?: ToolSurface;
  logLevel?: LogLevel;
  watcher?: (typeof WATCHERS)[number];
  embeddings?: string;
  embeddingsModel?: string;
  symbolIndex?: string[];
  ruleFile?: string[];
  workspace?: string[];
  enableRunner?: boolean;
  enableCache?: boolean;
  catalogRoot?: string[];
  candidateRoot?: string[];
}
