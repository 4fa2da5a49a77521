/** What stands around every page: the navigation, the search box, the theme and signing out. */

import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Reply } from './hub.ts';
import { PAGES } from './pages/pages.ts';
import { submitTo } from './parts/filters.tsx';
import { linkTo } from './route.ts';

const THEME_ITEM = 'repohub-theme';

interface FrameProps {
  page: string;
  session: Reply<'session'> | undefined;
}

const theme = localStorage.getItem(THEME_ITEM);
if (theme) document.documentElement.dataset.theme = theme;

export function Navigation({ page, session }: FrameProps): JSX.Element {
  const offered = [...PAGES].filter(
    ([, { isUnlisted, needs }]) => !isUnlisted && (!needs || session?.has[needs]),
  );
  return (
    <nav class="pages" aria-label="Pages">
      <button type="button" class="skip" onClick={focusStart}>
        Skip to the page
      </button>
      <span class="brand">
        <img src="/dashboard/assets/icon.svg" alt="" width="24" height="24" />
        repohub
      </span>
      {offered.map(([name, { title }]) => (
        <a key={name} href={linkTo(name)} aria-current={name === page ? 'page' : undefined}>
          {title}
          {name === 'approvals' && Boolean(session?.waiting) && (
            <span class="count">{session?.waiting}</span>
          )}
        </a>
      ))}
      <span class="version muted">{session && `Version ${session.version}`}</span>
    </nav>
  );
}

export function TopBar({ page, session, leave }: FrameProps & { leave(): void }): JSX.Element {
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target as Element).matches('input, select')) return;
      event.preventDefault();
      document.querySelector<HTMLInputElement>('input[type=search]')?.focus();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <header class="top-bar">
      {page !== 'search' && session?.has.search && (
        <form onSubmit={(event) => submitTo('search', event)}>
          <input
            type="search"
            name="q"
            aria-label="Search code"
            placeholder="Search code (press /)"
          />
        </form>
      )}
      <span class="who muted">{session?.name.replace(/^person:/, '')}</span>
      <button type="button" class="button quiet" onClick={switchTheme}>
        Light / dark
      </button>
      <button type="button" class="button quiet" onClick={leave}>
        Sign out
      </button>
    </header>
  );
}

/** A page starts at its heading, unless it names a better place. */
export function focusStart(): void {
  const start = document.querySelector<HTMLElement>('[data-start]') ?? document.querySelector('h1');
  start?.focus({ preventScroll: true });
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
  localStorage.setItem(THEME_ITEM, dataset.theme);
}
