import { useEffect, useState } from 'preact/hooks';
import { enterHistoryEntry } from './history.ts';
import type { Reply } from './hub.ts';

/** A page's address, as in `#/plans?plan=plan_1`. */
export interface Route {
  page: string;
  params: Record<string, string | undefined>;
}

export interface PageProps {
  params: Route['params'];
  session: Reply<'session'>;
}

/** A place in a file, as an anchor or a failure writes it: `path`, `path:10-20` or `path#Name`. */
const LOCATION = /^(.*?)(?::(\d+)(?:-(\d+)|:\d+)?|#(.+))?$/s;

export function linkTo(page: string, params: Route['params'] = {}): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] =>
    Boolean(entry[1]),
  );
  return `#/${page}${given.length > 0 ? `?${new URLSearchParams(given)}` : ''}`;
}

/** Without a project, the path is a remote's. */
export function linkToCode(
  project: string | undefined,
  path: string,
  line?: number,
  to?: number,
): string {
  return linkTo('code', {
    project,
    path,
    line: line?.toString(),
    to: to === line ? undefined : to?.toString(),
  });
}

export function linkToLocation(project: string, location: string): string {
  const [, path, line, to, key] = LOCATION.exec(location) ?? [];
  return linkTo('code', { project, path, line, to, symbol: key && location });
}

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => {
      enterHistoryEntry();
      setHash(location.hash);
    };
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const [, page = '', query] = /^#\/([\w-]*)\??(.*)/.exec(hash) ?? [];
  return { page, params: Object.fromEntries(new URLSearchParams(query)) };
}
