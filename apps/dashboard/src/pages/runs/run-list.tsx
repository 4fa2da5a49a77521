import type { JSX } from 'preact';
import { callerName } from '../../format.ts';
import { useLive } from '../../hub.ts';
import { Filters, ProjectChoice } from '../../parts/filters.tsx';
import { Heading, When } from '../../parts/layout.tsx';
import { Empty, Loaded } from '../../parts/notices.tsx';
import { linkTo, type PageProps } from '../../route.ts';
import { RunPage, RunState, timeTaken } from './run-page.tsx';

export function RunsPage({ params, session }: PageProps): JSX.Element {
  if (params.run) return <RunPage id={params.run} mayRun={session.may_run} />;
  return (
    <>
      <Heading title="Runs">The latest hundred, of every agent.</Heading>
      <Filters page="runs" params={params}>
        <ProjectChoice projects={session.projects} />
      </Filters>
      <RunList project={params.project} />
    </>
  );
}

export function RunList({ project, limit }: { project?: string; limit?: number }): JSX.Element {
  return (
    <Loaded live={useLive('runs', { project })}>
      {(runs) =>
        runs.length === 0 ? (
          <Empty>
            Nothing has been run. In a project, <code>repohub catalog init</code> drafts its checks,
            and <code>repohub run test</code> runs one.
          </Empty>
        ) : (
          <div class="card rows">
            {runs.slice(0, limit).map((run) => (
              <a key={run.run_id} class="run" href={linkTo('runs', { run: run.run_id })}>
                <strong>
                  {run.capability_id}{' '}
                  <span class="muted">
                    in {run.project}
                    {run.caller && ` · ${callerName(run.caller)}`}
                  </span>
                </strong>
                <span class="muted">{timeTaken(run)}</span>
                <span class="muted">
                  <When time={run.started_at ?? run.prepared_at} />
                </span>
                <RunState state={run.state} />
              </a>
            ))}
          </div>
        )
      }
    </Loaded>
  );
}
