import { HubError, resolveLinks } from '@repohub/core';
import { DEFAULT_HUB_URL, defaultStateDirectory, isLoopback } from '@repohub/core/hub';
import type { RunnerSettings } from '@repohub/runner';
import type { SearchSettings, SearchSources } from '@repohub/search';
import type { LogLevel, ResultMode, ToolSurface } from './choices.ts';
import type { Profile } from './profile.ts';
import {
  type Policies,
  type RunnerOverrides,
  resolvePolicies,
  resolveRunner,
} from './runner-settings.ts';
import { resolveSearch, resolveSearchSources, type SearchOverrides } from './search-settings.ts';

const DEFAULT_LISTEN = new URL(DEFAULT_HUB_URL).host;

/** What the command line and the environment say. Both beat the profile. */
export interface Overrides extends RunnerOverrides, SearchOverrides {
  stateDir?: string;
  port?: number;
  resultContent?: ResultMode;
  toolSurface?: ToolSurface;
  logLevel?: LogLevel;
}

export interface Settings {
  host: string;
  port: number;
  stateDirectory: string;
  autoRegister: string[];
  allowedHosts: string[];
  allowedOrigins: string[];
  resultMode: ResultMode;
  toolSurface: ToolSurface;
  logLevel: LogLevel;
  limits: {
    bodyBytes: number;
    requestsPerMinute: number;
    sessions: number;
    sessionIdleMs: number;
    shutdownMs: number;
  };
  /** Undefined when the profile switches the capability off. */
  search: SearchSettings | undefined;
  searchSources: SearchSources;
  hasRecords: boolean;
  runner: RunnerSettings | undefined;
  policies: Policies;
  workplan: { autoStart: boolean } | undefined;
}

export function resolveSettings(overrides: Overrides, profile: Profile): Settings {
  const { host, port } = parseListen(profile.listen ?? DEFAULT_LISTEN);
  const stateDirectory = resolveLinks(
    overrides.stateDir || profile.state_dir || defaultStateDirectory(),
  );
  const { limits = {} } = profile;

  return {
    host,
    port: overrides.port ?? port,
    stateDirectory,
    autoRegister: (profile.auto_register ?? []).map(resolveLinks),
    allowedHosts: profile.allowed_hosts ?? [],
    allowedOrigins: profile.allowed_origins ?? [],
    resultMode: overrides.resultContent ?? profile.result_content ?? 'compact',
    toolSurface: overrides.toolSurface ?? profile.tool_surface ?? 'typed.v1',
    logLevel: overrides.logLevel ?? profile.log_level ?? 'info',
    limits: {
      bodyBytes: limits.body_bytes ?? 1024 * 1024,
      requestsPerMinute: limits.requests_per_minute ?? 60_000,
      sessions: limits.sessions ?? 1000,
      sessionIdleMs: (limits.session_idle_seconds ?? 3600) * 1000,
      shutdownMs: (limits.shutdown_seconds ?? 30) * 1000,
    },
    search: resolveSearch(overrides, profile, stateDirectory),
    searchSources: resolveSearchSources(overrides, profile),
    hasRecords: profile.capabilities?.records ?? true,
    runner: resolveRunner(overrides, profile),
    policies: resolvePolicies(overrides, profile),
    workplan:
      profile.capabilities?.workplan === false
        ? undefined
        : { autoStart: profile.workplan?.auto_start ?? true },
  };
}

function parseListen(listen: string): { host: string; port: number } {
  const [, host, port] = /^\[?(.+?)\]?:(\d{1,5})$/.exec(listen) ?? [];
  if (!host || Number(port) > 65_535) {
    throw new HubError(
      'invalid_argument',
      `listen must look like ${DEFAULT_LISTEN}, not "${listen}".`,
    );
  }
  if (!isLoopback(host)) {
    throw new HubError(
      'invalid_argument',
      `listen must be a loopback address, not ${host}: tokens would cross the network in the clear.`,
    );
  }
  return { host, port: Number(port) };
}
