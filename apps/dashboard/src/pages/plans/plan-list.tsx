import type { PlanCard } from '@repohub/workplan';
import type { JSX } from 'preact';
import { shortCommit } from '../../format.ts';
import { useLive } from '../../hub.ts';
import { Badge } from '../../parts/badge.tsx';
import { Choice, Filters, Pager, ProjectChoice, sliceFor } from '../../parts/filters.tsx';
import { Heading, When } from '../../parts/layout.tsx';
import { Empty, Loaded } from '../../parts/notices.tsx';
import { linkTo, type PageProps } from '../../route.ts';
import { PlanPage } from './plan-page.tsx';
import { Completion, provenanceOf } from './progress.tsx';

const PAGE_LENGTH = 20;
const STATUSES: [PlanCard['status'], string][] = [
  ['active', 'Active'],
  ['completed', 'Finished'],
  ['abandoned', 'Replaced'],
];
const WORST_FIRST = ['stale', 'doubtful', 'claimed', 'proven'] as const;
const PROVEN_EARLIER = 'proven earlier';
const HOW_TO_START = 'Ask an agent to plan its work with repohub, and to give each task a check.';

export function PlansPage(props: PageProps): JSX.Element {
  return props.params.plan ? <PlanPage {...props} /> : <AllPlans {...props} />;
}

function AllPlans({ params, session }: PageProps): JSX.Element {
  const { project, q: text } = params;
  const status = STATUSES.find(([each]) => each === params.status)?.[0];
  const slice = sliceFor(params, PAGE_LENGTH);
  return (
    <>
      <Heading title="Plans">
        A task is proven only while its checks' passes hold for the files as they are.
      </Heading>
      <Filters page="plans" params={params}>
        <input
          type="search"
          name="q"
          aria-label="Words in the objective"
          placeholder="Part of the objective, or an id"
        />
        <Choice name="status" label="Status" options={[['', 'Any status'], ...STATUSES]} />
        <ProjectChoice projects={session.projects} />
      </Filters>
      <Loaded live={useLive('plans', { project, status, text, ...slice })}>
        {({ plans, total }) => (
          <>
            {total === 0 && (
              <Empty>
                {project || status || text
                  ? 'No plan fits. Try fewer filters.'
                  : `No agent has made a plan. ${HOW_TO_START}`}
              </Empty>
            )}
            {plans.map((plan) => (
              <Card key={plan.planID} plan={plan} />
            ))}
            <Pager page="plans" params={params} slice={slice} shown={plans.length} total={total} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function SomePlans({
  status,
  count,
}: {
  status: 'active' | 'completed';
  count: number;
}): JSX.Element {
  return (
    <Loaded live={useLive('plans', { status, offset: 0, count })}>
      {({ plans, total }) => (
        <>
          {total === 0 && (
            <Empty>
              {status === 'active'
                ? `No plan is active. ${HOW_TO_START}`
                : 'A plan appears here for your review once all its tasks are completed.'}
            </Empty>
          )}
          {plans.map((plan) => (
            <Card key={plan.planID} plan={plan} />
          ))}
          {total > plans.length && <a href={linkTo('plans', { status })}>See all {total}</a>}
        </>
      )}
    </Loaded>
  );
}

/** For a finished plan, its weakest evidence says more than its status. Later work does not make a proven one stale. */
function stateOf({ status, evidence, provenAt }: PlanCard): string {
  if (status !== 'completed') return status === 'abandoned' ? 'replaced' : status;
  const weakest = WORST_FIRST.find((kind) => evidence?.[kind]);
  return provenAt && (!weakest || weakest === 'stale') ? PROVEN_EARLIER : (weakest ?? 'cancelled');
}

function Card({ plan }: { plan: PlanCard }): JSX.Element {
  const { planID, project, objective, progress, current, updatedAt, evidence, provenAt, shared } =
    plan;
  const facts = [
    project ?? 'its worktree is gone',
    shared && 'shared',
    current && `${current.id} ${current.title}`,
    provenAt && `all its checks held at ${shortCommit(provenAt)}`,
    ...provenanceOf(plan),
  ];
  return (
    <a class="card plan" href={linkTo('plans', { plan: planID })}>
      <header>
        <strong>{objective}</strong>
        <Badge state={stateOf(plan)} />
      </header>
      <Completion
        progress={progress}
        evidence={stateOf(plan) === PROVEN_EARLIER ? undefined : evidence}
      />
      <span class="muted">
        {facts.filter(Boolean).join(' · ')} · <When time={updatedAt} />
      </span>
    </a>
  );
}
