import type { ComponentChildren, JSX } from 'preact';
import { ago } from '../format.ts';
import { useRemembered } from '../history.ts';

export function Heading({
  title,
  children,
}: {
  title: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <header class="heading">
      <h1 tabIndex={-1}>{title}</h1>
      {children && <p class="muted">{children}</p>}
    </header>
  );
}

export function When({ time }: { time: string }): JSX.Element {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(time)}
    </time>
  );
}

/** A fact that is empty is left out. */
export function Facts({ facts }: { facts: [string, ComponentChildren][] }): JSX.Element {
  const given = facts.filter(([, value]) =>
    Array.isArray(value) ? value.length > 0 : value || value === 0,
  );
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

interface FoldProps {
  /** Unique on the page. */
  name: string;
  summary: ComponentChildren;
  isOpenAtFirst?: boolean;
  children: ComponentChildren;
}

/** Its content exists only while it is open, so a closed one asks the hub nothing. */
export function Fold({ name, summary, isOpenAtFirst = false, children }: FoldProps): JSX.Element {
  const [isOpen, setOpen] = useRemembered(name, isOpenAtFirst);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}
