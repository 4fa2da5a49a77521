/** What only a person can clear. Each button accepts what stands beside it, and nothing that has changed since. */
import type { DoubtCode, PlanReview, ReportedClaim, ReviewedConcern } from '@repohub/workplan';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ask } from '../../hub.ts';
import { ActionButton, ReasonBox, useSteadyList } from '../../parts/actions.tsx';
import { Badge } from '../../parts/badge.tsx';
import { FileChanges } from '../../parts/code.tsx';
import { Fold, When } from '../../parts/layout.tsx';
import { linkToCode } from '../../route.ts';
import { forPeople } from '../../wording.ts';
import { placeOf, WholeDiff } from './changed-files.tsx';

const MAX_SHOWN_CLAIMS = 50;
const TITLES: Record<DoubtCode, string> = {
  tests_removed: 'A test is gone',
  tests_skipped: 'A test is newly skipped',
  tests_changed: 'A test was changed',
  check_changed: 'What runs the tests was changed',
  check_removed: 'A task lost a check',
  still_failing: 'A test failed, and has not passed since',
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
  const all = [...plan.concerns, ...claims.slice(0, MAX_SHOWN_CLAIMS)];
  const { entries } = useSteadyList(all, ({ key }) => key);
  if (entries.length === 0) return null;
  const unshown = plan.concernCount + claims.length - all.length;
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
  const { key, code, text, file, line, tasks, diff, explanations } = concern;
  const { project, files } = rest.plan;
  const kind = files?.find(({ path }) => path === file)?.kind;
  return (
    <Decision
      title={concern.cannotBeAccepted ? 'A protected file was changed' : TITLES[code]}
      subject={concern}
      {...rest}
    >
      <p>
        {forPeople(text)}{' '}
        <span class="muted">
          · <code>{code}</code> · {tasks.join(', ')}
        </span>
      </p>
      {file && diff && <FileChanges project={project} path={file} diff={diff} />}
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
  } = rest.plan.tasks.find((task) => task.id === claim.task) ?? {};
  const attested = results.map(({ requirement, result }) =>
    result ? `${requirement}: ${result}` : requirement,
  );
  const words = [summary, notes, ...attested].filter(Boolean).join('\n');
  return (
    <Decision
      title={`${id} rests on ${completedBy ? `the word of ${completedBy}` : "the agent's word"}`}
      subject={claim}
      {...rest}
    >
      <p>
        {claim.text}{' '}
        <span class="muted">
          · {completedBy ? 'It was completed on another hub.' : 'It has no check.'}
        </span>
      </p>
      {words && <AgentsWords task={claim.task} words={words} />}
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
  subject: Pick<ReviewedConcern, 'key' | 'accepted' | 'cannotBeAccepted'>;
  isGone: boolean;
  children: ComponentChildren;
}

function Decision({
  title,
  subject,
  isGone,
  plan,
  mayAccept,
  children,
}: DecisionProps): JSX.Element {
  const { key, accepted, cannotBeAccepted } = subject;
  const [reason, setReason] = useState('');
  const accept = async (): Promise<string> => {
    await ask('accept', { ...placeOf(plan), keys: [key], reason: reason || undefined });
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
