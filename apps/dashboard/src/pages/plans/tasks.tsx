import type { PlanReview, ReviewedTask } from '@repohub/workplan';
import type { JSX } from 'preact';
import { plural, sessionName } from '../../format.ts';
import { useRemembered } from '../../history.ts';
import { useLive } from '../../hub.ts';
import { Badge } from '../../parts/badge.tsx';
import { Facts, Fold, When } from '../../parts/layout.tsx';
import { Empty, Loaded, Notice } from '../../parts/notices.tsx';
import { linkTo } from '../../route.ts';
import { forPeople } from '../../wording.ts';
import { ChangedFiles, filesAt, placeOf } from './changed-files.tsx';
import { stateOfTask } from './progress.tsx';
import { TaskGraph } from './task-graph.tsx';

/** A plan this short needs no filter, and shows every task open. */
const MAX_SHORT_PLAN = 8;
const CLAIM_POLLING = { intervalMs: 3000 };

interface TaskProps {
  plan: PlanReview;
  task: ReviewedTask;
}

export function Tasks({ plan }: { plan: PlanReview }): JSX.Element {
  const [words, setWords] = useRemembered('task words', '');
  const [state, setState] = useRemembered('task state', '');
  const isShort = plan.tasks.length <= MAX_SHORT_PLAN;
  const states = plan.tasks.map((task) => stateOfTask(task, plan));
  const fitting = plan.tasks.filter(
    ({ id, title, claim }, at) =>
      (!state || states[at] === state) &&
      `${id} ${title} ${claim?.worktree ?? ''}`.toLowerCase().includes(words.toLowerCase()),
  );
  return (
    <>
      <TaskGraph plan={plan} isOpenAtFirst={isShort} />
      {!isShort && (
        <div class="filters">
          <input
            type="search"
            aria-label="Filter the tasks"
            placeholder="An id, a title or a worktree"
            value={words}
            onInput={(event) => setWords(event.currentTarget.value)}
          />
          <select
            aria-label="State of the tasks"
            value={state}
            onChange={(event) => setState(event.currentTarget.value)}
          >
            <option value="">Any state</option>
            {[...new Set([...states, state])].filter(Boolean).map((each) => (
              <option key={each} value={each}>
                {each.replace('_', ' ')} ({states.filter((other) => other === each).length})
              </option>
            ))}
          </select>
        </div>
      )}
      {fitting.length === 0 ? (
        <Empty>
          {plan.tasks.length === 0
            ? 'The agent has added no task yet.'
            : 'No task fits. Clear the filters to see them all.'}
        </Empty>
      ) : (
        <ol class="card rows">
          {fitting.map((task) => (
            <li key={task.id} class="task" data-task={task.id}>
              <Fold
                name={task.id}
                isOpenAtFirst={isShort}
                summary={<TaskSummary plan={plan} task={task} />}
              >
                {isElsewhere(task) && plan.status !== 'abandoned' ? (
                  <ClaimedTask plan={plan} task={task} />
                ) : (
                  <TaskHere plan={plan} task={task} />
                )}
              </Fold>
            </li>
          ))}
        </ol>
      )}
    </>
  );
}

/** Its work is in the claimant's worktree, and has not reached the plan's own. */
function isElsewhere({ claim, status, missingWork }: ReviewedTask): boolean {
  return claim !== undefined && (status === 'in_progress' || missingWork !== undefined);
}

function TaskSummary({ plan, task }: TaskProps): JSX.Element {
  const state = stateOfTask(task, plan);
  const { id, title, claim, holder } = task;
  return (
    <>
      <code class="muted">{id}</code>
      <span class="title">
        <strong>{title}</strong>{' '}
        {holder && state === 'in_progress' && (
          <span class="muted">
            held by {sessionName(holder)} in {claim?.worktree ?? plan.project}
          </span>
        )}
        {task.missingWork && <span class="muted">not merged from {task.missingWork.worktree}</span>}
      </span>
      <Badge state={state} />
    </>
  );
}

function TaskHere({ plan, task }: TaskProps): JSX.Element {
  const sharesFiles = plan.tasks.some(
    (other) => other !== task && other.files?.some((path) => task.files?.includes(path)),
  );
  return (
    <>
      <TaskFacts task={task} />
      {task.evidence === 'doubtful' && (
        <p class="muted">
          The open doubts above bear on its checks, whichever task's edit raised them.
        </p>
      )}
      {task.files?.length === 0 && !task.claim && (
        <p class="muted">No file changed between the completion before it and its own.</p>
      )}
      {sharesFiles && (
        <p class="muted">
          Other tasks changed some of these files too, and each diff has all of that.
        </p>
      )}
      <ChangedFiles name={task.id} place={placeOf(plan)} files={filesAt(task.files, plan)} />
    </>
  );
}

function ClaimedTask({ plan: { planID }, task: here }: TaskProps): JSX.Element {
  const taskID = here.id;
  const live = useLive('claim', { planID, taskID }, CLAIM_POLLING);
  // Where the claimant's worktree is gone, the plan still has the task's notes.
  if (live.problem && !live.data)
    return (
      <>
        <Notice tone="doubtful">{live.problem}</Notice>
        <TaskFacts task={here} />
      </>
    );
  return (
    <Loaded live={live}>
      {({ project, task, files }) => (
        <>
          <TaskFacts task={task} />
          <p class="muted">
            These checks are judged in {project},{' '}
            {files ? `where ${plural(files.length, 'file')} changed` : 'whose change is not known'}.
          </p>
          <ChangedFiles name={taskID} place={{ planID, taskID, project }} files={files ?? []} />
        </>
      )}
    </Loaded>
  );
}

function TaskFacts({ task }: { task: ReviewedTask }): JSX.Element {
  const {
    dependsOn,
    waitingFor = [],
    checkResults,
    verification,
    results = [],
    amendments = [],
    claim,
    completedAt,
  } = task;
  const prose = (text: string | undefined): JSX.Element | undefined =>
    text ? (
      <p key={text} class="prose">
        {text}
      </p>
    ) : undefined;
  const verified = verification.map((requirement) => {
    const { command, result } = results.find((each) => each.requirement === requirement) ?? {};
    const account = [command, result].filter(Boolean).join(': ');
    return prose(
      completedAt
        ? `${requirement} (on the agent's word${account && `; ${account}`})`
        : requirement,
    );
  });
  const checks =
    checkResults.length > 0
      ? checkResults.map((check) => <Check key={check.check} {...check} />)
      : task.checks.join(', ');
  return (
    <Facts
      facts={[
        ['Description', prose(task.description)],
        [
          'Depends on',
          dependsOn.map((id) => (waitingFor.includes(id) ? `${id} (open)` : id)).join(', '),
        ],
        [
          'Claimed',
          claim && (
            <>
              in {claim.worktree}, <When time={claim.since} />
            </>
          ),
        ],
        ['Checks', checks || 'None, so only the agent can say that it is done.'],
        ['Verification', verified],
        [
          'Amended',
          amendments.map(({ kind, check, reason }) =>
            prose(`${kind.replaceAll('_', ' ')}: ${check}${reason ? ` (${reason})` : ''}`),
          ),
        ],
        ['Reason', prose(task.reason)],
        ['Summary', prose(task.summary)],
        ['Notes', prose(task.notes)],
        [
          'Completed',
          completedAt && (
            <>
              <When time={completedAt} />
              {task.completedBy && `, on another hub, by ${task.completedBy}`}
            </>
          ),
        ],
      ]}
    />
  );
}

function Check(result: ReviewedTask['checkResults'][number]): JSX.Element {
  const {
    check,
    standing,
    standingText,
    testsText,
    runID,
    failedRunID,
    ranIn,
    detail = '',
    declarationChanged,
  } = result;
  const remarks = [
    testsText,
    ranIn && `It ran in ${ranIn}.`,
    forPeople(detail),
    declarationChanged && 'Its manifest changed after the task was given it.',
  ];
  return (
    <p class="check">
      <code>{check}</code> <Badge state={standing}>{standingText.replace(/,$/, '')}</Badge>{' '}
      {remarks.filter(Boolean).join(' ')}{' '}
      {failedRunID && failedRunID !== runID && (
        <>
          <a href={linkTo('runs', { run: failedRunID })}>Its latest run, which failed</a>{' '}
        </>
      )}
      {runID && (
        <a href={linkTo('runs', { run: runID })}>
          {standing === 'outdated' ? 'Its earlier pass' : 'Its run'}
        </a>
      )}
    </p>
  );
}
