/** Back returns to a page as it was left: how far it was scrolled, and what was open or typed. */

import { useState } from 'preact/hooks';

const MAX_RESTORING_MS = 15_000;
const OWN_MOVES = ['wheel', 'keydown', 'pointerdown', 'hashchange'];

interface Entry {
  scrolled?: number;
  values: Map<string, unknown>;
}

const entries = new Map<string, Entry>();
let current: Entry = { values: new Map() };
let restoring: ResizeObserver | undefined;

history.scrollRestoration = 'manual';
addEventListener('scroll', () => {
  if (!restoring) current.scrolled = scrollY;
});
for (const event of OWN_MOVES) addEventListener(event, stopRestoring);

export function enterHistoryEntry(): void {
  if (!history.state) history.replaceState(`${performance.timeOrigin} ${entries.size}`, '');
  current = entries.get(history.state) ?? { values: new Map() };
  entries.set(history.state, current);
  if (current.scrolled) restoreScrolling(current.scrolled);
}

/** A page that is being scrolled back to where it was must not scroll itself. */
export function isReturning(): boolean {
  return restoring !== undefined;
}

/** Like `useState`, but Back finds the value again. */
export function useRemembered<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState((current.values.get(key) as Value) ?? initial);
  const remember = (next: Value): void => {
    current.values.set(key, next);
    setValue(next);
  };
  return [value, remember];
}

/** The page is short until its parts have loaded, so this follows its growth. */
function restoreScrolling(top: number): void {
  const observer = new ResizeObserver(() => scrollTo(0, top));
  observer.observe(document.body);
  restoring = observer;
  setTimeout(() => restoring === observer && stopRestoring(), MAX_RESTORING_MS);
}

function stopRestoring(): void {
  restoring?.disconnect();
  restoring = undefined;
}
