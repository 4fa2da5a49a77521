import { type JSX, render } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { keepKey, type Reply, signOut, useLive } from './hub.ts';
import { ApprovalsPage } from './pages/approvals.tsx';
import { MemosPage } from './pages/memos.tsx';
import { OverviewPage } from './pages/overview.tsx';
import { PlansPage } from './pages/plans.tsx';
import { ProjectsPage } from './pages/projects.tsx';
import { RunsPage } from './pages/runs.tsx';
import { SearchPage } from './pages/search.tsx';
import { UsagePage } from './pages/usage.tsx';
import { Loaded, type PageProps } from './parts.tsx';
import { linkTo, submitTo, useRoute } from './route.ts';
import './styles/index.css';

type Session = Reply<'session'>;
type FrameProps = { page: string; session: Session | undefined };

interface Page {
  title: string;
  needs?: keyof Session['has'];
  View(props: PageProps): JSX.Element;
}

const THEME_ITEM = 'repohub-theme';
const OVERVIEW: Page = { title: 'Overview', View: OverviewPage };
const PAGES = new Map<string, Page>([
  ['', OVERVIEW],
  ['approvals', { title: 'Approvals', needs: 'runner', View: ApprovalsPage }],
  ['plans', { title: 'Plans', needs: 'workplan', View: PlansPage }],
  ['runs', { title: 'Runs', needs: 'runner', View: RunsPage }],
  ['memos', { title: 'Memos', needs: 'records', View: MemosPage }],
  ['search', { title: 'Search', needs: 'search', View: SearchPage }],
  ['projects', { title: 'Projects', needs: 'search', View: ProjectsPage }],
  ['usage', { title: 'Usage', needs: 'usage', View: UsagePage }],
]);

function App(): JSX.Element {
  const { page, params } = useRoute();
  const live = useLive('session', {});
  const { title, View } = PAGES.get(page) ?? OVERVIEW;
  const waiting = live.data?.waiting;
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ''}${title} · repohub`;
  }, [title, waiting]);
  // A new page starts at its heading, for people who use a keyboard or a screen reader.
  useEffect(focusHeading, [page, params.plan, params.run]);

  return (
    <div class="shell">
      <button type="button" class="skip" onClick={focusHeading}>
        Skip to the page
      </button>
      <Navigation page={page} session={live.data} />
      <div class="content">
        <TopBar page={page} session={live.data} />
        <main>
          <Loaded live={live.data ? { data: live.data } : live}>
            {(session) => <View params={params} session={session} />}
          </Loaded>
        </main>
      </div>
    </div>
  );
}

function Navigation({ page, session }: FrameProps): JSX.Element {
  const offered = [...PAGES].filter(([, { needs }]) => !needs || session?.has[needs]);
  return (
    <nav aria-label="Pages">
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

function TopBar({ page, session }: FrameProps): JSX.Element {
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target as Element).matches('input, select')) return;
      event.preventDefault();
      (box.current ?? document.querySelector<HTMLInputElement>('input[type=search]'))?.focus();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <div class="top-bar">
      {page !== 'search' && session?.has.search && (
        <form onSubmit={submitTo('search')}>
          <input
            ref={box}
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
      <button type="button" class="button quiet" onClick={signOut}>
        Sign out
      </button>
    </div>
  );
}

function focusHeading(): void {
  document.querySelector('h1')?.focus();
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
  localStorage.setItem(THEME_ITEM, dataset.theme);
}

keepKey();
const theme = localStorage.getItem(THEME_ITEM);
if (theme) document.documentElement.dataset.theme = theme;
render(<App />, document.getElementById('app') as Element);
