const UNFINISHED = ['prepared', 'queued', 'running', 'materializing'] as const;

export type RunState =
  | (typeof UNFINISHED)[number]
  | 'completed'
  | 'failed'
  | 'timed_out'
  | 'cancelled'
  | 'interrupted'
  | 'reused';

export function isFinished(state: RunState): boolean {
  return !(UNFINISHED as readonly string[]).includes(state);
}
