import type { JSX } from 'preact';
import { Heading, type PageProps } from '../parts.tsx';
import { Requests } from './approvals.tsx';
import { PlanList } from './plans.tsx';
import { RunList } from './runs.tsx';

const LATEST_RUNS = 5;

export function OverviewPage({ session }: PageProps): JSX.Element {
  const { has, projects } = session;
  return (
    <>
      <Heading title="Overview">
        {projects.length === 0 ? (
          <>
            No project is registered. Add one with <code>repohub project add PATH</code>.
          </>
        ) : (
          'What your agents are doing, and what waits for you.'
        )}
      </Heading>
      {has.runner && (
        <>
          <h2>Waiting for approval</h2>
          <Requests mayApprove={session.may_approve} />
        </>
      )}
      {has.workplan && (
        <>
          <h2>Active plans</h2>
          <PlanList isOnlyActive />
        </>
      )}
      {has.runner && (
        <>
          <h2>Latest runs</h2>
          <RunList limit={LATEST_RUNS} />
        </>
      )}
    </>
  );
}
