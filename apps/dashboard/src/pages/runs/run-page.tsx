import type { ListedRun } from '@repohub/runner';
import type { JSX } from 'preact';
import { callerName, duration } from '../../format.ts';
import { ask, type Reply, useLive } from '../../hub.ts';
import { ActionButton } from '../../parts/actions.tsx';
import { Badge } from '../../parts/badge.tsx';
import { Facts, Heading, When } from '../../parts/layout.tsx';
import { Empty, Loaded, Warnings } from '../../parts/notices.tsx';
import { linkTo } from '../../route.ts';
import { forPeople } from '../../wording.ts';
import { RunOutput } from './run-output.tsx';
import { RunTests } from './run-tests.tsx';

const AUTHORITIES = {
  operator: 'by the operator',
  once: 'once',
  session: 'for a session',
  until_changed: 'until it changes',
};

export function RunState({ state }: { state: string }): JSX.Element {
  return <Badge state={state === 'completed' ? 'passed' : state} />;
}

export function timeTaken(run: Partial<Pick<ListedRun, 'started_at' | 'finished_at'>>): string {
  const { started_at, finished_at } = run;
  return started_at
    ? duration((finished_at ? Date.parse(finished_at) : Date.now()) - Date.parse(started_at))
    : '';
}

export function RunPage({ id, mayRun }: { id: string; mayRun: boolean }): JSX.Element {
  const live = useLive('run', { id });
  return (
    <>
      <Heading title={live.data ? `Run of ${live.data.capability_id}` : 'Run'}>{id}</Heading>
      <Loaded live={live}>
        {(reply) => {
          const { run, tests, project, isProjectGone } = reply;
          // Without its worktree a run cannot be judged, and the receipt says why.
          const warnings = reply.warnings.filter(
            ({ code }) => !(isProjectGone && code === 'run_standing_unknown'),
          );
          return (
            <>
              <Warnings warnings={warnings} />
              <Receipt reply={reply} mayRun={mayRun} />
              {tests && (
                <RunTests id={id} project={isProjectGone ? undefined : project} tests={tests} />
              )}
              <h2>Output</h2>
              {mayRun ? (
                <RunOutput id={id} isKept={!run.finished_at || run.streams_retained === true} />
              ) : (
                <Empty>Seeing the output needs the scope hub.run.</Empty>
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function Receipt({ reply, mayRun }: { reply: Reply<'run'>; mayRun: boolean }): JSX.Element {
  const { run_id: id, state, run, tests, proof, command, project, isProjectGone } = reply;
  const cancel = async (): Promise<string> => {
    await ask('cancel', { id });
    return 'The run is being stopped.';
  };
  const standing = proof && (
    <>
      <Badge state={proof.standing} /> {forPeople(proof.detail ?? '')}{' '}
      {proof.run_id && proof.run_id !== id && (
        <a href={linkTo('runs', { run: proof.run_id })}>The run behind that</a>
      )}
    </>
  );
  return (
    <article class="card">
      <header>
        <RunState state={state} />
        {mayRun && !run.finished_at && (
          <ActionButton look="deny" act={cancel}>
            Cancel the run
          </ActionButton>
        )}
      </header>
      <pre class="command">{command}</pre>
      <Facts
        facts={[
          ['Project', project && `${project}${isProjectGone ? ', a worktree that is gone' : ''}`],
          ['Caller', run.caller && callerName(run.caller)],
          ['Started', run.started_at && <When time={run.started_at} />],
          ['Time', timeTaken(run)],
          ['Exit code', run.exit_code],
          [
            'Tests',
            tests && `${tests.passed} passed, ${tests.failed} failed, ${tests.skipped} skipped`,
          ],
          ['Allowed', run.approval && AUTHORITIES[run.approval]],
          ['Its check now', standing],
        ]}
      />
    </article>
  );
}
