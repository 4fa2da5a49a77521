import { resolveLinks } from '@repohub/core';
import { defaultStateDirectory } from '@repohub/core/hub';
import { programOf, serversOf } from '@repohub/search/known-servers';
import type { Overrides } from './choices.ts';
import { isExposed, resolveNetwork } from './network-settings.ts';
import type { Profile } from './profile.ts';
import { resolvePolicies, resolveRunner } from './runner-settings.ts';
import { resolveSearch, resolveSearchSources } from './search-settings.ts';

export interface PathRule {
  from: string;
  to: string;
  /** The names of the principals that it is for. Without them, it is for all. */
  callers?: string[];
}

export type Settings = ReturnType<typeof resolveSettings>;

export function resolveSettings(overrides: Overrides, profile: Profile) {
  const network = resolveNetwork(overrides.port, profile);
  const stateDirectory = resolveLinks(
    overrides.stateDir || profile.state_dir || defaultStateDirectory(),
  );
  const { limits = {}, capabilities = {} } = profile;
  const search = resolveSearch(overrides, profile, stateDirectory);
  const sharedPrograms = search ? serversOf(search.servers).map(programOf) : [];

  return {
    network,
    stateDirectory,
    autoRegister: (profile.auto_register ?? []).map(resolveLinks),
    pathMap: (profile.path_map ?? []).map(
      (rule): PathRule => ({ ...rule, to: resolveLinks(rule.to) }),
    ),
    audit: {
      retentionDays: profile.audit?.retention_days ?? 30,
      // For one person, a full disk should not also stop search.
      isRequired: profile.audit?.required ?? (isExposed(network) || profile.auth !== undefined),
    },
    usageSaveMs: (profile.usage?.save_seconds ?? 10) * 1000,
    resultMode: overrides.resultContent ?? profile.result_content ?? 'compact',
    toolSurface: overrides.toolSurface ?? profile.tool_surface ?? 'typed.v1',
    logLevel: overrides.logLevel ?? profile.log_level ?? 'info',
    limits: {
      bodyBytes: limits.body_bytes ?? 1024 * 1024,
      requestsPerMinute: limits.requests_per_minute ?? 60_000,
      concurrentRequests: limits.concurrent_requests ?? 4096,
      perPrincipal: limits.per_principal ?? 1024,
      authFailuresPerMinute: limits.auth_failures_per_minute ?? 30,
      readHeaderMs: Math.ceil((limits.read_header_seconds ?? 10) * 1000),
      readMs: Math.ceil((limits.read_seconds ?? 30) * 1000),
      idleMs: Math.ceil((limits.idle_seconds ?? 72) * 1000),
      sessions: limits.sessions ?? 1000,
      sessionIdleMs: (limits.session_idle_seconds ?? 3600) * 1000,
      shutdownMs: (limits.shutdown_seconds ?? 30) * 1000,
    },
    /** Undefined when the profile switches the capability off. */
    search,
    searchSources: resolveSearchSources(overrides, profile),
    hasRecords: capabilities.records !== false,
    // Receipts are records, so the runner goes off with those.
    hasRunner: capabilities.runner !== false && capabilities.records !== false,
    hasWorkplan: capabilities.workplan !== false,
    runner: resolveRunner(overrides, profile, sharedPrograms),
    approvalWaitMs: (profile.runner?.approval_wait_seconds ?? 20) * 1000,
    refusalMs: (profile.runner?.refusal_seconds ?? 1800) * 1000,
    policies: resolvePolicies(overrides, profile),
    workplan: { autoStart: profile.workplan?.auto_start ?? true },
    claimMs: (profile.workplan?.claim_seconds ?? 1800) * 1000,
  };
}
