import type { CacheDecision } from '../cache/decide.ts';
import type { Preflight } from './preflight.ts';
import type { Check, Resolved } from './resolve.ts';

/** What `run_prepare` found. Its id becomes the run's. */
export interface Plan {
  id: string;
  owner: string;
  check: Check;
  resolved: Resolved;
  preflight: Preflight;
  preflightRef: string | undefined;
  cache: CacheDecision;
  preparedAt: number;
}
