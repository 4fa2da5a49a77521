import { useEffect, useState } from 'preact/hooks';

/** A page's address, as in `#/plans?project=api&plan=plan_1`. */
export interface Route {
  page: string;
  params: Record<string, string | undefined>;
}

export function linkTo(page: string, params: Route['params'] = {}): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] =>
    Boolean(entry[1]),
  );
  return `#/${page}${given.length > 0 ? `?${new URLSearchParams(given)}` : ''}`;
}

/** Goes to a page with the values of the form that was submitted or changed. */
export function submitTo(
  page: string,
): (event: Event & { currentTarget: HTMLFormElement }) => void {
  return (event) => {
    event.preventDefault();
    location.hash = linkTo(
      page,
      Object.fromEntries(new FormData(event.currentTarget)) as Route['params'],
    );
  };
}

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const [, page = '', query] = /^#\/([\w-]*)\??(.*)/.exec(hash) ?? [];
  return { page, params: Object.fromEntries(new URLSearchParams(query)) };
}
