import { type JSX, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { focusStart, Navigation, TopBar } from './frame.tsx';
import { isReturning } from './history.ts';
import { NO_ANSWER, PATIENCE_MS, signOut, useLive } from './hub.ts';
import { pageNamed } from './pages/pages.ts';
import { Feedback } from './parts/actions.tsx';
import { Loaded, Notice } from './parts/notices.tsx';
import { useRoute } from './route.ts';
import { finishSignIn } from './sign-in.ts';
import './styles/index.css';

function App(): JSX.Element {
  const [isSignedOut, setSignedOut] = useState(false);
  const leave = (): void => void signOut().catch(() => setSignedOut(true));
  return isSignedOut ? <SignedOut /> : <Dashboard leave={leave} />;
}

function Dashboard({ leave }: { leave(): void }): JSX.Element {
  const { page, params } = useRoute();
  const live = useLive('session', {}, { timeoutMs: PATIENCE_MS });
  const { data: session, problem } = live;
  const { title, View } = pageNamed(page);
  const waiting = session?.waiting;
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ''}${title} · repohub`;
  }, [title, waiting]);
  // A new page starts at its top, also for people who use a keyboard or a screen reader.
  const subject = page === 'code' ? [params.project, params.path] : [params.plan, params.run];
  const identity = JSON.stringify([page, subject]);
  useEffect(() => {
    if (!isReturning()) scrollTo(0, 0);
    // A new filter leads back to a list's first page, and its field keeps the focus.
    if (!document.activeElement?.closest('.filters')) focusStart();
  }, [identity, params.page, Boolean(session)]);

  return (
    <div class="shell">
      <Navigation page={page} session={session} />
      <div class="content">
        <TopBar page={page} session={session} leave={leave} />
        <main>
          {problem === NO_ANSWER && (
            <div class="banner">
              <Notice>
                {NO_ANSWER} It may be stopped, suspended or very busy, so what is shown may be out
                of date. <code>repohub doctor</code> checks it.
              </Notice>
            </div>
          )}
          <Loaded live={live}>
            {(known) => <View key={identity} params={params} session={known} />}
          </Loaded>
          <Feedback isHubSilent={problem === NO_ANSWER} />
        </main>
      </div>
    </div>
  );
}

/** The hub cannot serve its own page for this. */
function SignedOut(): JSX.Element {
  return (
    <main class="sign-in">
      <h1>Signed out</h1>
      <p>
        This browser has forgotten its sign-in, though the hub could not be told. Once the hub runs
        again, sign in with <code>repohub open</code>.
      </p>
    </main>
  );
}

finishSignIn();
render(<App />, document.getElementById('app') as Element);
