/** A person's decisions. Each says what came of it, and lands only on what they were looking at. */
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { NO_ANSWER, refresh } from '../hub.ts';

/** A button that has just appeared may lie under a click that was meant for something else. */
const ARMING_MS = 700;
const SHOWN_MS = { success: 6000, failure: 15_000 };

interface Outcome {
  text: string;
  isFailure: boolean;
}

/** `work` gives the sentence that reports its success. */
export async function perform(work: () => Promise<string>): Promise<void> {
  const detail: Outcome = await work().then(
    (text) => ({ text, isFailure: false }),
    (error: Error) => ({ text: error.message, isFailure: true }),
  );
  document.dispatchEvent(new CustomEvent('outcome', { detail }));
  refresh();
}

/** What came of the last action. It floats, so that nothing on the page moves. */
export function Feedback({ isHubSilent }: { isHubSilent: boolean }): JSX.Element {
  const [outcome, setOutcome] = useState<Outcome>();
  useEffect(() => {
    const show = (event: Event): void => setOutcome((event as CustomEvent<Outcome>).detail);
    document.addEventListener('outcome', show);
    return () => document.removeEventListener('outcome', show);
  }, []);
  useEffect(() => {
    const timer = setTimeout(
      () => setOutcome((latest) => (latest === outcome ? undefined : latest)),
      SHOWN_MS[outcome?.isFailure ? 'failure' : 'success'],
    );
    return () => clearTimeout(timer);
  }, [outcome]);
  useEffect(() => {
    if (!isHubSilent && outcome?.text === NO_ANSWER) setOutcome(undefined);
  }, [isHubSilent]);
  return (
    <div class="feedback" role="status">
      {outcome && <p class={`notice ${outcome.isFailure ? 'bad' : 'good'}`}>{outcome.text}</p>}
    </div>
  );
}

interface ActionProps {
  act(): Promise<string>;
  look?: 'primary' | 'deny';
  isDisabled?: boolean;
  children: ComponentChildren;
}

export function ActionButton({ act, look, isDisabled, children }: ActionProps): JSX.Element {
  const [isWaiting, setWaiting] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setWaiting(false), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  // The attribute `disabled` would take the keyboard's focus away.
  const isInert = isWaiting || Boolean(isDisabled);
  const onClick = ({ detail: clicks }: MouseEvent): void => {
    if (isInert || clicks > 1) return;
    setWaiting(true);
    void perform(act).then(() => setWaiting(false));
  };
  return (
    <button type="button" class={`button ${look ?? ''}`} aria-disabled={isInert} onClick={onClick}>
      {children}
    </button>
  );
}

interface SteadyList<Item> {
  entries: { key: string; item: Item; isGone: boolean }[];
  /** Undefined while nothing is gone. */
  dropGone: (() => void) | undefined;
}

/** Every item keeps its place, also once it is gone, and a new one comes last. So no card moves under the pointer. */
export function useSteadyList<Item>(
  items: Item[],
  keyOf: (item: Item) => string,
): SteadyList<Item> {
  const { current: seen } = useRef(new Map<string, Item>());
  const [, redraw] = useState({});
  for (const item of items) seen.set(keyOf(item), item);
  const present = new Set(items.map(keyOf));
  const dropGone = (): void => {
    for (const key of seen.keys()) if (!present.has(key)) seen.delete(key);
    redraw({});
  };
  return {
    entries: [...seen].map(([key, item]) => ({ key, item, isGone: !present.has(key) })),
    dropGone: seen.size > present.size ? dropGone : undefined,
  };
}

export function ReasonBox({
  label,
  hint,
  value,
  onInput,
}: {
  label: string;
  hint: string;
  value: string;
  onInput(value: string): void;
}): JSX.Element {
  return (
    <input
      type="text"
      class="reason"
      aria-label={label}
      placeholder={hint}
      maxLength={1000}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}
