/** The pieces that several pages are made of. */
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ago, spelledOut } from './format.ts';
import { type Live, type Reply, refresh } from './hub.ts';
import type { Route } from './route.ts';

export interface PageProps {
  params: Route['params'];
  session: Reply<'session'>;
}

interface Parent {
  children: ComponentChildren;
}

const TONES: Record<string, string[]> = {
  good: ['proven', 'passed', 'reused', 'fresh', 'ready', 'completed', 'unchanged', 'moved'],
  doubtful: ['claimed', 'doubtful', 'building', 'queued', 'cancelled', 'interrupted', 'outdated'],
  bad: ['stale', 'failed', 'timed_out', 'error', 'blocked', 'changed', 'missing'],
  active: ['running', 'in_progress', 'active', 'materializing'],
};

export function toneOf(state: string): string {
  return Object.keys(TONES).find((tone) => TONES[tone]?.includes(state)) ?? 'neutral';
}

export function Badge({ state }: { state: string }): JSX.Element {
  return <span class={`badge ${toneOf(state)}`}>{state.replaceAll('_', ' ')}</span>;
}

export function Heading({ title, children }: Partial<Parent> & { title: string }): JSX.Element {
  return (
    <header class="heading">
      <h1 tabIndex={-1}>{title}</h1>
      {children && <p class="muted">{children}</p>}
    </header>
  );
}

export function Notice({ children, tone = 'bad' }: Parent & { tone?: string }): JSX.Element {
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
          {message}
        </Notice>
      ))}
    </>
  );
}

export function Empty({ children }: Parent): JSX.Element {
  return <p class="empty">{children}</p>;
}

interface LoadedProps<Data> {
  live: Live<Data>;
  /** What is shown in place of a list with no items. */
  empty?: string;
  children(data: Data): ComponentChildren;
}

/** What is shown after a failure to refresh it is dimmed, and said to be old. */
export function Loaded<Data>({ live, empty, children }: LoadedProps<Data>): JSX.Element {
  const { data, problem } = live;
  if (data === undefined) return problem ? <Notice>{problem}</Notice> : <Empty>Loading…</Empty>;
  const isEmptyList = Array.isArray(data) && data.length === 0;
  const content = empty && isEmptyList ? <Empty>{empty}</Empty> : children(data);
  return (
    <>
      {problem && <Notice>{problem} What is shown may be out of date.</Notice>}
      <div class={problem ? 'stack old' : 'stack'}>{content}</div>
    </>
  );
}

export function When({ time }: { time: string }): JSX.Element {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(time)}
    </time>
  );
}

export function Facts({ facts }: { facts: [string, ComponentChildren][] }): JSX.Element {
  const given = facts.filter(([, value]) => value !== undefined && value !== null && value !== '');
  return (
    <dl class="facts">
      {given.map(([label, value], at) => (
        <div key={at}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Diff({ lines }: { lines: string[] }): JSX.Element {
  const kinds: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'muted' };
  return (
    <pre class="diff">
      {lines.map((line, at) => (
        <span key={at} class={kinds[line.charAt(0)]}>
          {spelledOut(line)}
        </span>
      ))}
    </pre>
  );
}

export function ProjectChoice({
  projects,
  chosen,
  allowsAll,
}: {
  projects: string[];
  chosen: string | undefined;
  allowsAll?: boolean;
}): JSX.Element {
  return (
    <select name="project" aria-label="Project" value={chosen ?? ''}>
      {allowsAll && <option value="">All projects</option>}
      {projects.map((alias) => (
        <option key={alias}>{alias}</option>
      ))}
    </select>
  );
}

/** Returns a function that makes a change, and the reason why the last change failed. */
export function useChange(): [change: (work: Promise<unknown>) => void, problem?: string] {
  const [problem, setProblem] = useState<string>();
  const change = (work: Promise<unknown>): void => {
    work
      .then(
        () => setProblem(undefined),
        (error: Error) => setProblem(error.message),
      )
      .finally(refresh);
  };
  return [change, problem];
}
