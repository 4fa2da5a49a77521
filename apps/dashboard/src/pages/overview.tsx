import type { JSX } from 'preact';
import { Heading } from '../parts/layout.tsx';
import { NoProject } from '../parts/notices.tsx';
import type { PageProps } from '../route.ts';
import { Requests } from './approvals.tsx';
import { SomePlans } from './plans/plan-list.tsx';
import { RunList } from './runs/run-list.tsx';

const SHOWN = { activePlans: 10, finishedPlans: 3, runs: 5 };

export function OverviewPage({ session }: PageProps): JSX.Element {
  const { has, projects } = session;
  return (
    <>
      <Heading title="Overview">What your agents are doing, and what waits for you.</Heading>
      {projects.length === 0 && <NoProject />}
      {has.runner && (
        <>
          <h2>Waiting for approval</h2>
          <Requests mayApprove={session.may_approve} />
        </>
      )}
      {has.workplan && (
        <>
          <h2>Active plans</h2>
          <SomePlans status="active" count={SHOWN.activePlans} />
          <h2>Finished lately</h2>
          <SomePlans status="completed" count={SHOWN.finishedPlans} />
        </>
      )}
      {has.runner && (
        <>
          <h2>Latest runs</h2>
          <RunList limit={SHOWN.runs} />
        </>
      )}
    </>
  );
}
