import type { ComponentChildren, JSX } from 'preact';

/** States that can stand in one list have different tones. */
const STATES_BY_TONE = {
  good: ['proven', 'passed', 'fresh', 'accepted', 'allowed', 'added'],
  ready: ['ready', 'reused'],
  active: ['running', 'in_progress', 'active', 'building', 'loading', 'materializing', 'changed'],
  doubtful: ['doubtful', 'outdated', 'skipped', 'interrupted'],
  claimed: ['claimed', 'queued'],
  blocked: ['blocked', 'timed_out'],
  bad: ['stale', 'failed', 'error', 'refused', 'removed', 'stopped'],
  ended: ['cancelled', 'replaced', 'dropped', 'retired', 'off'],
};

export type Tone = keyof typeof STATES_BY_TONE | 'neutral';

export function toneOf(state: string): Tone {
  const [tone = 'neutral'] =
    Object.entries(STATES_BY_TONE).find(([, states]) => states.includes(state)) ?? [];
  return tone as Tone;
}

/** It shows the state's name, unless it is given other words. */
export function Badge({
  state,
  children,
}: {
  state: string;
  children?: ComponentChildren;
}): JSX.Element {
  return <span class={`badge ${toneOf(state)}`}>{children ?? state.replaceAll('_', ' ')}</span>;
}
