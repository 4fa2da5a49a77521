/** What only a person can clear. Each button accepts what stands beside it, and nothing that has changed since. */
import type { DoubtCode, PlanReview, ReportedClaim, ReviewedConcern } from '@repohub/workplan';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../format.ts';
import { ask } from '../../hub.ts';
import { ActionButton, ReasonBox, useSteadyList } from '../../parts/actions.tsx';
import { Badge } from '../../parts/badge.tsx';
import { FileChanges } from '../../parts/code.tsx';
import { Fold, When } from '../../parts/layout.tsx';
import { linkTo, linkToCode } from '../../route.ts';
import { ChangedFiles, filesAt, placeOf, WholeDiff } from './changed-files.tsx';

const MAX_SHOWN_CLAIMS = 50;
const TITLES: Record<DoubtCode, string> = {
  tests_removed: 'A test is gone',
  tests_skipped: 'A test is newly skipped',
  tests_changed: 'A test was changed',
  check_changed: 'What runs the tests was changed',
  check_removed: 'A task lost a check',
  still_failing: 'Failed, and not seen to pass since',
  flaky: 'A test both failed and passed on the same files',
  inputs_blind: 'The hub cannot see all that a check depends on',
  work_undone: "A task's work was undone",
};

interface Shared {
  plan: PlanReview;
  mayAccept: boolean;
}

export function Doubts({ plan, mayAccept }: Shared): JSX.Element | null {
  const claims = plan.claims.toSorted(
    (left, right) => Number(!!left.accepted) - Number(!!right.accepted),
  );
  const failing = plan.concerns.filter(({ code }) => code === 'still_failing');
  const single = [
    ...plan.concerns.filter((each) => !failing.includes(each)),
    ...claims.slice(0, MAX_SHOWN_CLAIMS),
  ];
  const { entries, dropGone } = useSteadyList(single, ({ key }) => key);
  if (entries.length + failing.length === 0) return null;
  const unshown = plan.concernCount + claims.length - single.length - failing.length;
  const shared = { plan, mayAccept: mayAccept && plan.status !== 'abandoned' };
  return (
    <section class="doubts stack">
      <h2>For you to decide</h2>
      {entries.map(({ key, item, isGone }) =>
        'code' in item ? (
          <Concern key={key} concern={item} isGone={isGone} {...shared} />
        ) : (
          <Claim key={key} claim={item} isGone={isGone} {...shared} />
        ),
      )}
      {failing.length > 0 && (
        <FailingTests key={failing.map(({ key }) => key).join()} concerns={failing} {...shared} />
      )}
      {dropGone && (
        <button type="button" class="button quiet" onClick={dropGone}>
          Hide those that were mended or changed
        </button>
      )}
      {unshown > 0 && (
        <p class="muted">
          {unshown} more are not shown. Open ones follow as you accept these, and{' '}
          <code>repohub plan accept</code> takes them all at once.
        </p>
      )}
    </section>
  );
}

function Concern({
  concern,
  ...rest
}: Shared & { concern: ReviewedConcern; isGone: boolean }): JSX.Element {
  const { key, code, text, file, line, diff, explanations, otherRemarks } = concern;
  const { project, files } = rest.plan;
  const kind = files?.find(({ path }) => path === file)?.kind;
  return (
    <Decision
      title={concern.cannotBeAccepted ? 'A protected file was changed' : TITLES[code]}
      subjects={[concern]}
      {...rest}
    >
      <p>
        {text}{' '}
        <span class="muted">
          · <code>{code}</code>
        </span>
      </p>
      {file && diff && <FileChanges project={project} path={file} diff={diff} marked={line} />}
      {file && diff?.omission && diff.hunks.length > 0 && (
        <Fold name={`doubt ${key}`} summary="All changes to the file">
          <WholeDiff place={placeOf(rest.plan)} file={{ path: file, kind }} />
        </Fold>
      )}
      {file && kind !== 'removed' && <a href={linkToCode(project, file, line)}>Open {file}</a>}
      {explanations.map(({ task, text: words }) => (
        <AgentsWords key={`${task} ${words}`} task={task} words={words} />
      ))}
      {explanations.length === 0 && <p class="muted">The agent has given no explanation.</p>}
      {otherRemarks.length > 0 && (
        <Fold
          name={`remarks ${key}`}
          summary="What it says of other tasks, which may concern other edits"
        >
          {otherRemarks.map(({ task, text: words }) => (
            <AgentsWords key={task} task={task} words={words} />
          ))}
        </Fold>
      )}
    </Decision>
  );
}

/** One fault can fail dozens of tests, so they are one decision. */
function FailingTests({
  concerns,
  ...rest
}: Shared & { concerns: ReviewedConcern[] }): JSX.Element {
  const { project, tasks } = rest.plan;
  const runId = tasks
    .flatMap(({ checkResults }) => checkResults)
    .map(({ standing, runID, failedRunID }) => (standing === 'failed' ? runID : failedRunID))
    .find(Boolean);
  const remarks = new Map(
    concerns.flatMap((each) => each.explanations.map(({ task, text }) => [task, text])),
  );
  return (
    <Decision
      title={`${TITLES.still_failing}: ${plural(concerns.length, 'test')}`}
      subjects={concerns}
      isGone={false}
      {...rest}
    >
      <ul class="tests">
        {concerns.map(({ key, file, line, test, text }) => (
          <li key={key}>
            {test ?? text} {file && <a href={linkToCode(project, file, line)}>{file}</a>}
          </li>
        ))}
      </ul>
      {runId && <a href={linkTo('runs', { run: runId })}>Open the run that failed</a>}
      {[...remarks].map(([task, words]) => (
        <AgentsWords key={task} task={task} words={words} />
      ))}
    </Decision>
  );
}

function Claim({
  claim,
  ...rest
}: Shared & { claim: ReportedClaim; isGone: boolean }): JSX.Element {
  const {
    id,
    summary,
    notes,
    results = [],
    completedBy,
    files,
  } = rest.plan.tasks.find((task) => task.id === claim.task) ?? {};
  const attested = results.map(({ requirement, result }) =>
    result ? `${requirement}: ${result}` : requirement,
  );
  const words = [summary, notes, ...attested].filter(Boolean).join('\n');
  return (
    <Decision
      title={`${id} rests on ${completedBy ? `the word of ${completedBy}` : "the agent's word"}`}
      subjects={[claim]}
      {...rest}
    >
      <p>
        {claim.text}{' '}
        <span class="muted">
          · {completedBy ? 'It was completed on another hub.' : 'It has no check.'}
        </span>
      </p>
      {words && <AgentsWords task={claim.task} words={words} />}
      <ChangedFiles
        name={`claim ${id}`}
        place={placeOf(rest.plan)}
        files={filesAt(files, rest.plan)}
      />
    </Decision>
  );
}

function AgentsWords({ task, words }: { task: string; words: string }): JSX.Element {
  return (
    <blockquote>
      <span class="muted">The agent says, of {task}:</span>
      <p class="prose">{words}</p>
    </blockquote>
  );
}

interface DecisionProps extends Shared {
  title: string;
  subjects: Pick<ReviewedConcern, 'key' | 'accepted' | 'cannotBeAccepted'>[];
  isGone: boolean;
  children: ComponentChildren;
}

function Decision({
  title,
  subjects,
  isGone,
  plan,
  mayAccept,
  children,
}: DecisionProps): JSX.Element {
  const keys = subjects.map(({ key }) => key);
  const { accepted, cannotBeAccepted } =
    subjects.find((each) => !each.accepted) ?? subjects[0] ?? {};
  const [reason, setReason] = useState('');
  const accept = async (): Promise<string> => {
    await ask('accept', { ...placeOf(plan), keys, reason: reason || undefined });
    return `Accepted: ${title}.`;
  };
  return (
    <article class={accepted || isGone ? 'card doubt over' : 'card doubt'}>
      <header>
        <h3>{title}</h3>
        {isGone ? (
          <Badge state="dropped">mended or changed since</Badge>
        ) : (
          <Badge state={accepted ? 'accepted' : 'doubtful'}>{accepted ? 'accepted' : 'open'}</Badge>
        )}
      </header>
      {children}
      <footer>
        {accepted ? (
          <span>
            Accepted by {accepted.by.replace(/^person:/, '')}, <When time={accepted.at} />
            {accepted.reason && (
              <>
                : <q>{accepted.reason}</q>
              </>
            )}
          </span>
        ) : cannotBeAccepted ? (
          <span>
            This cannot be accepted. Have the file restored, or lift its protection below.
          </span>
        ) : (
          mayAccept && (
            <>
              <ActionButton look="primary" isDisabled={isGone} act={accept}>
                Accept
              </ActionButton>
              <ReasonBox
                label="Reason for accepting"
                hint="Why? The report says so"
                value={reason}
                onInput={setReason}
              />
            </>
          )
        )}
      </footer>
    </article>
  );
}
