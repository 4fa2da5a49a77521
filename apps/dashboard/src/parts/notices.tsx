/** What a page says when something is wrong, missing or still to come. */
import type { ComponentChildren, JSX } from 'preact';
import { type Live, NO_ANSWER } from '../hub.ts';
import { forPeople } from '../wording.ts';
import type { Tone } from './badge.tsx';

export function Notice({
  children,
  tone = 'bad',
}: {
  children: ComponentChildren;
  tone?: Tone;
}): JSX.Element {
  return (
    <p class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      {children}
    </p>
  );
}

export function Warnings({ warnings = [] }: { warnings?: { message: string }[] }): JSX.Element {
  return (
    <>
      {warnings.map(({ message }) => (
        <Notice key={message} tone="doubtful">
          {forPeople(message)}
        </Notice>
      ))}
    </>
  );
}

/** It should name the next step. */
export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="empty">{children}</p>;
}

export function NoProject(): JSX.Element {
  return (
    <Empty>
      No project is registered. Run <code>repohub init</code> in a repository.
    </Empty>
  );
}

interface LoadedProps<Data> {
  live: Live<Data>;
  children(data: Data): ComponentChildren;
}

/** What is shown after a failure to refresh it is dimmed, and said to be old. */
export function Loaded<Data>({
  live: { data, problem },
  children,
}: LoadedProps<Data>): JSX.Element {
  // That the hub is silent is said once, for the whole page.
  const ownProblem = problem === NO_ANSWER ? undefined : problem;
  if (data === undefined)
    return ownProblem ? <Notice>{ownProblem}</Notice> : <p class="empty loading">Loading…</p>;
  return (
    <>
      {ownProblem && <Notice>{ownProblem} What is shown may be out of date.</Notice>}
      <div class={problem ? 'stack old' : 'stack'}>{children(data)}</div>
    </>
  );
}
