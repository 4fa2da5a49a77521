import type { ListedRun } from '@repohub/runner';
import type { JSX } from 'preact';
import { duration } from '../format.ts';
import { ask, type Reply, useLive } from '../hub.ts';
import {
  Badge,
  Empty,
  Facts,
  Heading,
  Loaded,
  Notice,
  type PageProps,
  useChange,
  Warnings,
  When,
} from '../parts.tsx';
import { linkTo } from '../route.ts';
import { RunOutput } from './run-output.tsx';

export function RunsPage({ params: { run }, session }: PageProps): JSX.Element {
  if (run) return <RunPage key={run} id={run} mayRun={session.may_run} />;
  return (
    <>
      <Heading title="Runs">The latest hundred, of every agent.</Heading>
      <RunList />
    </>
  );
}

export function RunList({ limit }: { limit?: number }): JSX.Element {
  return (
    <Loaded live={useLive('runs', {})} empty="Nothing has been run.">
      {(runs) => (
        <div class="card rows">
          {runs.slice(0, limit).map((run) => (
            <a key={run.run_id} class="run" href={linkTo('runs', { run: run.run_id })}>
              <strong>
                {run.capability_id} <span class="muted">in {run.project}</span>
              </strong>
              <span class="muted">{timeTaken(run)}</span>
              <span class="muted">
                <When time={run.started_at ?? run.prepared_at} />
              </span>
              <RunState state={run.state} />
            </a>
          ))}
        </div>
      )}
    </Loaded>
  );
}

function RunState({ state }: { state: string }): JSX.Element {
  return <Badge state={state === 'completed' ? 'passed' : state} />;
}

function timeTaken(run: Partial<Pick<ListedRun, 'started_at' | 'finished_at'>>): string {
  const { started_at, finished_at } = run;
  return started_at
    ? duration((finished_at ? Date.parse(finished_at) : Date.now()) - Date.parse(started_at))
    : '';
}

function RunPage({ id, mayRun }: { id: string; mayRun: boolean }): JSX.Element {
  const live = useLive('run', { id });
  const [change, problem] = useChange();
  return (
    <>
      <Heading title={live.data ? `Run of ${live.data.capability_id}` : 'Run'}>{id}</Heading>
      {problem && <Notice>{problem}</Notice>}
      <Loaded live={live}>
        {(reply) => (
          <>
            <Warnings warnings={reply.warnings} />
            <Receipt
              reply={reply}
              cancel={
                mayRun && !reply.run.finished_at ? () => change(ask('cancel', { id })) : undefined
              }
            />
            <h2>Output</h2>
            {mayRun ? (
              <RunOutput
                id={id}
                isKept={!reply.run.finished_at || reply.run.streams_retained === true}
              />
            ) : (
              <Empty>Seeing the output needs the scope hub.run.</Empty>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

function Receipt({ reply, cancel }: { reply: Reply<'run'>; cancel?: () => void }): JSX.Element {
  const { state, run, tests, proof, command } = reply;
  return (
    <article class="card">
      <header>
        <RunState state={state} />
        {cancel && (
          <button type="button" class="button deny" onClick={cancel}>
            Cancel the run
          </button>
        )}
      </header>
      <pre class="command">{command}</pre>
      <Facts
        facts={[
          ['Started', run.started_at && <When time={run.started_at} />],
          ['Time', timeTaken(run)],
          ['Exit code', run.exit_code],
          [
            'Tests',
            tests && `${tests.passed} passed, ${tests.failed} failed, ${tests.skipped} skipped`,
          ],
          [
            'Allowed',
            run.approval
              ?.replace('operator', 'by the operator')
              .replace('session', 'for a session')
              .replace('until_changed', 'until it changes'),
          ],
          [
            'Its check now',
            proof && (
              <>
                <Badge state={proof.standing} /> {proof.detail}
              </>
            ),
          ],
        ]}
      />
      {tests?.failures.map(({ name, message }) => (
        <Notice key={name}>
          {name}: {message}
        </Notice>
      ))}
    </article>
  );
}
