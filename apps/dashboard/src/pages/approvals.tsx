import type { ApprovalRequest, Decision } from '@repohub/daemon/dashboard';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { callerName } from '../format.ts';
import { ask, useLive } from '../hub.ts';
import { ActionButton, ReasonBox, useSteadyList } from '../parts/actions.tsx';
import { Badge } from '../parts/badge.tsx';
import { Diff } from '../parts/code.tsx';
import { Facts, Heading, When } from '../parts/layout.tsx';
import { Empty, Loaded } from '../parts/notices.tsx';
import { linkTo, type PageProps } from '../route.ts';

const CHOICES: Record<Decision, { label: string; outcome: string }> = {
  once: { label: 'Allow once', outcome: 'allowed once' },
  session: { label: 'Allow for this session', outcome: 'allowed for the session' },
  until_changed: { label: 'Allow until it changes', outcome: 'allowed until it changes' },
  deny: { label: 'Refuse', outcome: 'refused' },
};

export function ApprovalsPage({ session }: PageProps): JSX.Element {
  return (
    <>
      <Heading title="Approvals">
        No approval covers the scripts behind a command, which an agent can edit. What you have
        allowed is under <a href={linkTo('grants')}>Grants</a>.
      </Heading>
      <h2>Waiting</h2>
      <Requests mayApprove={session.may_approve} />
      <Refusals mayApprove={session.may_approve} />
    </>
  );
}

export function Requests({ mayApprove }: { mayApprove: boolean }): JSX.Element {
  const live = useLive('approvals', {});
  const { entries, dropGone } = useSteadyList(live.data ?? [], ({ id }) => id);
  return (
    <Loaded live={live}>
      {(waiting) => (
        <>
          {entries.map(({ key, item, isGone }) => (
            <Request key={key} request={item} isGone={isGone} mayApprove={mayApprove} />
          ))}
          {waiting.length === 0 && (
            <Empty>
              Nothing waits for a decision. A request appears here when an agent wants to run a
              check that you have not allowed.
            </Empty>
          )}
          {dropGone && (
            <button type="button" class="button quiet" onClick={dropGone}>
              Hide those that no longer wait
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}

/** Each refusal that still lasts is one line, until the person asks to see its request again. */
function Refusals({ mayApprove }: { mayApprove: boolean }): JSX.Element {
  const [shownId, show] = useState<string>();
  const { data: refused = [] } = useLive('refusals', {});
  return (
    <>
      {refused.length > 0 && <h2>Refused</h2>}
      {refused.map((request) =>
        request.id === shownId ? (
          <Request key={request.id} request={request} mayApprove />
        ) : (
          <p key={request.id} class="refusal spread">
            <span>
              {titleOf(request)} {request.path && <code>{request.facts[0]?.[1]}</code>}
              {request.refusal?.reason && <q>{request.refusal.reason}</q>}{' '}
              <span class="muted">
                until {new Date(request.refusal?.until ?? '').toLocaleTimeString()}
              </span>
            </span>
            {mayApprove && (
              <button type="button" class="button" onClick={() => show(request.id)}>
                Reconsider
              </button>
            )}
          </p>
        ),
      )}
    </>
  );
}

function titleOf({ capability_id, project, path }: ApprovalRequest): string {
  return path ? 'Read a file outside the project' : `Run ${capability_id} in ${project}`;
}

interface RequestProps {
  request: ApprovalRequest;
  isGone?: boolean;
  mayApprove: boolean;
}

function Request({ request, isGone, mayApprove }: RequestProps): JSX.Element {
  const {
    id,
    path,
    requested_by: token = '',
    session,
    requested_at,
    facts,
    durations,
    refusal,
  } = request;
  const [reason, setReason] = useState(refusal?.reason ?? '');
  const [decided, setDecided] = useState<Decision>();
  const [[, subject] = [], ...details] = facts;
  const decide = async (decision: Decision): Promise<string> => {
    await ask('decide', { id, decision, reason, was_refused: refusal !== undefined });
    setDecided(decision);
    const next =
      decision === 'deny'
        ? 'The agent is told when it asks again.'
        : 'The agent can now try again.';
    return `${titleOf(request)}: ${CHOICES[decision].outcome}. ${next}`;
  };
  const isOver = isGone || (decided !== undefined && !refusal);
  return (
    <article class={isOver ? 'card request over' : 'card request'}>
      <header>
        <h3>{titleOf(request)}</h3>
        {decided ? (
          <Badge state={decided === 'deny' ? 'refused' : 'allowed'}>
            {CHOICES[decided].outcome}
          </Badge>
        ) : (
          <Badge state={isGone ? 'dropped' : 'waiting'}>
            {isGone ? 'changed, expired or decided elsewhere' : 'waits for you'}
          </Badge>
        )}
      </header>
      <p class="muted">
        Asked by {callerName({ token, session })}, <When time={requested_at} />
      </p>
      <pre class="command">{subject}</pre>
      <Facts facts={details.map(([label, value]) => [label, <code key={label}>{value}</code>])} />
      {!path && <Changes diff={request.diff} />}
      <p class="reach">{reachOf(request)}</p>
      {mayApprove ? (
        <footer>
          {[...durations, 'deny' as const].map((choice, at) => (
            <ActionButton
              key={choice}
              look={choice === 'deny' ? choice : at === 0 ? 'primary' : undefined}
              isDisabled={isOver}
              act={() => decide(choice)}
            >
              {CHOICES[choice].label}
            </ActionButton>
          ))}
          <ReasonBox
            label="Reason for refusing"
            hint="If you refuse: why? The agent is told"
            value={reason}
            onInput={setReason}
          />
        </footer>
      ) : (
        <p class="muted">Deciding needs the scope hub.elicit or hub.admin.</p>
      )}
    </article>
  );
}

/** What the buttons allow beyond the command that is shown. */
function reachOf({ path, facts, durations }: ApprovalRequest): string {
  if (path) return 'That covers this one file, for this agent session.';
  const has = (label: string): boolean => facts.some(([each]) => each === label);
  const forAll = 'for every agent and worktree of the repository';
  if (!durations.includes('once')) return `That covers this program, ${forAll}.`;
  const lasting = `"Until it changes" holds ${forAll}, as long as the manifest stays the same.`;
  if (!has('Argument'))
    return `The entry takes no arguments, so each choice covers just this command. ${lasting}`;
  // A request that shows no template beside its command has left the arguments open.
  const extent = has('Template')
    ? '"Once" covers just this command line. The other choices cover any arguments that the entry takes.'
    : 'Each choice covers any arguments that the entry takes.';
  return `${extent} ${lasting}`;
}

function Changes({ diff }: Pick<ApprovalRequest, 'diff'>): JSX.Element {
  if (!diff)
    return <p class="muted">There is no earlier approval of this entry to compare it with.</p>;
  if (diff.length === 0)
    return <p class="muted">Its manifest is as it was at the last approval.</p>;
  return (
    <>
      <h4>Changed since the last approval</h4>
      <Diff lines={diff} />
    </>
  );
}
