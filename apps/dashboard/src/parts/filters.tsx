/** A list's filters and its page are in the address, so a link or Back shows the same list. */
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { count } from '../format.ts';
import { linkTo, type Route } from '../route.ts';

type FormEvent = Event & { currentTarget: HTMLFormElement };

export function submitTo(page: string, event: FormEvent): void {
  event.preventDefault();
  const params = Object.fromEntries(new FormData(event.currentTarget)) as Route['params'];
  location.hash = linkTo(page, params);
}

export function Filters({
  page,
  params,
  children,
}: Route & { children: ComponentChildren }): JSX.Element {
  const form = useRef<HTMLFormElement>(null);
  // The fields are set and not made anew, so that the one with the focus keeps it.
  useLayoutEffect(() => {
    for (const field of form.current?.querySelectorAll<HTMLInputElement>('[name]') ?? []) {
      if (field.type === 'checkbox') field.checked = Boolean(params[field.name]);
      else field.value = params[field.name] ?? '';
    }
  }, [JSON.stringify(params)]);
  const onChange = (event: FormEvent): void => {
    if ((event.target as Element).matches('select, [type=checkbox]')) submitTo(page, event);
  };
  return (
    <form
      ref={form}
      class="filters"
      onSubmit={(event) => submitTo(page, event)}
      onChange={onChange}
    >
      {children}
    </form>
  );
}

export function Choice({
  name,
  label,
  options,
}: {
  name: string;
  label: string;
  options: [value: string, text: string][];
}): JSX.Element {
  return (
    <select name={name} aria-label={label}>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function ProjectChoice({
  projects,
  remotes = [],
}: {
  projects: string[];
  remotes?: string[];
}): JSX.Element {
  const options = [
    ...projects.map((alias): [string, string] => [alias, alias]),
    ...remotes.map((name): [string, string] => [name, `${name} (remote)`]),
  ];
  return <Choice name="project" label="Project" options={[['', 'All projects'], ...options]} />;
}

export function Switch({
  name,
  children,
}: {
  name: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <label>
      <input type="checkbox" name={name} /> {children}
    </label>
  );
}

export interface Slice {
  offset: number;
  count: number;
}

/** The part of a list that the address asks for. */
export function sliceFor(params: Route['params'], pageLength: number): Slice {
  const number = Math.max(1, Math.floor(Number(params.page)) || 1);
  return { offset: (number - 1) * pageLength, count: pageLength };
}

interface PagerProps extends Route {
  slice: Slice;
  shown: number;
  /** Undefined where it is not known. */
  total?: number;
  hasMore?: boolean;
}

export function Pager({
  page,
  params,
  slice,
  shown,
  total,
  hasMore,
}: PagerProps): JSX.Element | null {
  const { offset } = slice;
  const number = offset / slice.count + 1;
  const hasNext = hasMore ?? offset + slice.count < (total ?? 0);
  if (number === 1 && !hasNext) return null;
  const linkToPage = (other: number): string =>
    linkTo(page, { ...params, page: other > 1 ? String(other) : undefined });
  return (
    <p class="pager">
      {number > 1 && (
        <a class="button" href={linkToPage(number - 1)}>
          Previous
        </a>
      )}
      <span class="muted">
        {shown > 0 ? `${count(offset + 1)} to ${count(offset + shown)}` : 'None'}
        {total !== undefined && ` of ${count(total)}`}
      </span>
      {hasNext && (
        <a class="button" href={linkToPage(number + 1)}>
          Next
        </a>
      )}
    </p>
  );
}
