import type { Check } from '@repohub/core';
import type { CallerName } from '@repohub/core/approvals';
import type { CacheDecision } from '../cache/decide.ts';
import type { Resolved } from '../checks/resolve.ts';
import type { Preflight } from './preflight.ts';

/** What `run_prepare` found. Its id becomes the run's. */
export interface PreparedRun {
  id: string;
  owner: string;
  caller: CallerName;
  check: Check;
  resolved: Resolved;
  preflight: Preflight;
  preflightRef: string | undefined;
  cache: CacheDecision;
  preparedAt: number;
}
