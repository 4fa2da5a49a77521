export const RESULT_MODES = ['compact', 'compatible', 'deduplicated', 'text'] as const;
export type ResultMode = (typeof RESULT_MODES)[number];

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export const WATCHERS = ['auto', 'native', 'chokidar', 'polling'] as const;
export type WatcherChoice = (typeof WATCHERS)[number];

export const TOOL_SURFACES = ['typed.v1', 'toolbox.v1'] as const;
export type ToolSurface = (typeof TOOL_SURFACES)[number];
