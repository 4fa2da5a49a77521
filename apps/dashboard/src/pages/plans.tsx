import type { ReadReply } from '@repohub/workplan';
import type { JSX } from 'preact';
import { type Reply, useLive } from '../hub.ts';
import {
  Badge,
  Empty,
  Heading,
  Loaded,
  Notice,
  type PageProps,
  toneOf,
  Warnings,
  When,
} from '../parts.tsx';
import { linkTo } from '../route.ts';
import { PlanDoubts } from './plan-doubts.tsx';
import { stateOf, TaskGraph } from './task-graph.tsx';

export function PlansPage({ params: { project, plan }, session }: PageProps): JSX.Element {
  if (project && plan)
    return <PlanPage project={project} planID={plan} mayAccept={session.may_approve} />;
  return (
    <>
      <Heading title="Plans">
        A task is proven only while its checks' passes hold for the files as they are.
      </Heading>
      <PlanList />
    </>
  );
}

export function PlanList({ isOnlyActive }: { isOnlyActive?: boolean }): JSX.Element {
  return (
    <Loaded live={useLive('plans', {})}>
      {(all) => {
        const plans = all.filter(({ status }) => !isOnlyActive || status === 'active');
        if (plans.length === 0)
          return <Empty>No agent has {isOnlyActive ? 'an active' : 'made a'} plan.</Empty>;
        return plans.map(
          ({
            planID,
            project,
            objective,
            status,
            progress,
            current,
            updatedAt,
            evidence,
            provenAt,
            ...plan
          }) => (
            <a key={planID} class="card plan" href={linkTo('plans', { project, plan: planID })}>
              <header>
                <strong>{objective}</strong>
                <Badge state={status} />
              </header>
              <Completion progress={progress} evidence={evidence} />
              <span class="muted">
                {project} · {current && `${current.id} ${current.title} · `}
                <When time={updatedAt} />
                <Provenance plan={plan} />{' '}
                {provenAt && `· all its checks held at ${provenAt.replace(/^(\w{12})\w+/, '$1')}`}
              </span>
            </a>
          ),
        );
      }}
    </Loaded>
  );
}

function Completion({ progress, evidence }: Pick<ReadReply, 'progress' | 'evidence'>): JSX.Element {
  const { total, cancelled, completed, blocked } = progress;
  const due = total - cancelled;
  return (
    <div class="completion">
      <progress value={completed} max={due || 1} aria-label="Completed tasks" />
      <span>
        {completed} of {due} completed{blocked > 0 && `, ${blocked} blocked`}
      </span>
      {Object.entries(evidence ?? {}).map(
        ([kind, count]) =>
          count > 0 && (
            <span key={kind} class={`badge ${toneOf(kind)}`}>
              {count} {kind}
            </span>
          ),
      )}
    </div>
  );
}

function PlanPage({
  mayAccept,
  ...input
}: {
  project: string;
  planID: string;
  mayAccept: boolean;
}): JSX.Element {
  const live = useLive('plan', input);
  return (
    <>
      <Heading title={live.data?.objective ?? 'Plan'}>
        {live.data && (
          <>
            {input.project} · {input.planID} · revision {live.data.revision} ·{' '}
            <When time={live.data.updatedAt} />
            <Provenance plan={live.data} />
          </>
        )}
      </Heading>
      {live.data?.tasks?.some(({ doubts }) => doubts) && (
        <PlanDoubts planID={input.planID} mayAccept={mayAccept} />
      )}
      <Loaded live={live}>{(plan) => <PlanDetails plan={plan} />}</Loaded>
    </>
  );
}

function Provenance({
  plan,
}: {
  plan: Pick<ReadReply, 'author' | 'changedBy' | 'otherLines'>;
}): JSX.Element {
  const { author, changedBy, otherLines } = plan;
  return (
    <>
      {author && ` · imported from ${author}`}
      {changedBy && ` · has imported changes from ${changedBy.join(', ')}`}
      {otherLines && ` · in conflict with ${otherLines.join(', ')}`}
    </>
  );
}

function PlanDetails({ plan }: { plan: Reply<'plan'> }): JSX.Element {
  const { tasks = [], progress, evidence, constraints = [], warnings, next_cursor } = plan;
  return (
    <>
      <Warnings warnings={warnings} />
      <div class="tiles">
        <div class="card wide">
          <Completion progress={progress} />
        </div>
        {Object.entries(evidence ?? {}).map(([kind, count]) => (
          <div key={kind} class="card tile">
            <strong>{count}</strong>
            <Badge state={kind} />
          </div>
        ))}
      </div>
      {constraints.map((constraint) => (
        <p key={constraint} class="muted">
          Constraint: {constraint}
        </p>
      ))}
      {plan.grounds.map((line) => (
        <p key={line} class="muted">
          {line}
        </p>
      ))}
      <TaskGraph tasks={tasks} />
      <ol class="card rows">
        {tasks.map((task) => (
          <Task key={task.id} task={task} />
        ))}
      </ol>
      {next_cursor && (
        <Notice tone="doubtful">
          {progress.total - tasks.length} more tasks are not shown. <code>repohub plan</code> has
          them all.
        </Notice>
      )}
    </>
  );
}

function Task({ task }: { task: NonNullable<Reply<'plan'>['tasks']>[number] }): JSX.Element {
  const { id, title, dependsOn, waitingFor = [], checkResults = [], amendments = [] } = task;
  const notes = [
    task.description,
    dependsOn.length > 0 &&
      `Depends on ${dependsOn.map((other) => (waitingFor.includes(other) ? `${other} (open)` : other)).join(', ')}`,
    task.reason,
    task.summary,
    ...task.grounds,
    ...amendments.map(({ kind, check }) => `Amended: ${kind.replaceAll('_', ' ')}, ${check}`),
  ];
  return (
    <li class="task" data-task={id}>
      <code class="muted">{id}</code>
      <div>
        <strong>{title}</strong>
        {notes.filter(Boolean).map((note, at) => (
          <p key={at} class="muted prose">
            {note}
          </p>
        ))}
        {checkResults.map(({ check, standing, runID, detail, declarationChanged, ranIn }, at) => (
          <p key={check} class="muted">
            Check <code>{check}</code>:{' '}
            {runID ? (
              <a href={linkTo('runs', { run: runID })}>{standing}</a>
            ) : standing === 'missing' ? (
              'no pass yet'
            ) : (
              standing
            )}
            {ranIn && `, in the worktree ${ranIn}`}. {task.testCounts?.[at]} {detail}
            {declarationChanged && ' Its manifest changed after the task was given it.'}
          </p>
        ))}
      </div>
      <Badge state={stateOf(task)} />
    </li>
  );
}
