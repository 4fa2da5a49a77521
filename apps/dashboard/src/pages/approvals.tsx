import type { ApprovalRequest, Decision } from '@repohub/daemon/dashboard';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ask, type Input, useLive } from '../hub.ts';
import {
  Diff,
  Facts,
  Heading,
  Loaded,
  Notice,
  type PageProps,
  useChange,
  When,
} from '../parts.tsx';

type Decide = (input: Input<'decide'>) => void;

const CHOICES: Record<Decision, string> = {
  once: 'Allow once',
  session: "Allow for this agent's session",
  until_changed: 'Allow until it changes',
  deny: 'Refuse',
};

export function ApprovalsPage({ session }: PageProps): JSX.Element {
  return (
    <>
      <Heading title="Approvals">
        An approval covers this command line, and not the scripts behind it.
      </Heading>
      <Requests mayApprove={session.may_approve} />
      <Refusals mayApprove={session.may_approve} />
    </>
  );
}

export function Requests({ mayApprove }: { mayApprove: boolean }): JSX.Element {
  const [change, problem] = useChange();
  const decide: Decide = (input) => change(ask('decide', input));
  return (
    <>
      {problem && <Notice>{problem}</Notice>}
      <Loaded live={useLive('approvals', {})} empty="Nothing waits for a decision.">
        {(requests) =>
          requests.map((request) => (
            <Request key={request.id} request={request} decide={mayApprove ? decide : undefined} />
          ))
        }
      </Loaded>
    </>
  );
}

/** Each refusal that still lasts is one line, until the person asks to see its request again. */
function Refusals({ mayApprove }: { mayApprove: boolean }): JSX.Element {
  const [change, problem] = useChange();
  const [shownId, show] = useState<string>();
  const { data: refused = [] } = useLive('refusals', {});
  const decide: Decide = (input) => change(ask('decide', { ...input, was_refused: true }));
  return (
    <>
      {problem && <Notice>{problem}</Notice>}
      {refused.length > 0 && <h2>Refused</h2>}
      {refused.map((request) =>
        request.id === shownId ? (
          <Request key={request.id} request={request} decide={decide} />
        ) : (
          <p key={request.id} class="refusal">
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

function Request({ request, decide }: { request: ApprovalRequest; decide?: Decide }): JSX.Element {
  const { id, path, requested_by, requested_at, facts, durations, refusal } = request;
  const [reason, setReason] = useState(refusal?.reason ?? '');
  const [[, subject] = [], ...details] = facts;
  const choices: Decision[] = [...durations, 'deny'];
  return (
    <article class="card request">
      <header>
        <h3>{titleOf(request)}</h3>
        <span class="muted">
          asked by {requested_by}, <When time={requested_at} />
        </span>
      </header>
      <pre class="command">{subject}</pre>
      <Facts facts={details.map(([label, value]) => [label, <code key={label}>{value}</code>])} />
      {!path && <Changes diff={request.diff} />}
      <footer>
        {decide ? (
          choices.map((choice, at) => (
            // The second click of a double one would land on the request that has moved up.
            <button
              key={choice}
              type="button"
              class={`button ${at === 0 ? 'primary' : choice}`}
              onClick={(event) => event.detail < 2 && decide({ id, decision: choice, reason })}
            >
              {CHOICES[choice]}
            </button>
          ))
        ) : (
          <span class="muted">Deciding needs the scope hub.elicit or hub.admin.</span>
        )}
        {decide && (
          <input
            type="text"
            aria-label="Reason for refusing"
            placeholder="If you refuse: why? The agent is told"
            maxLength={1000}
            value={reason}
            onInput={(event) => setReason(event.currentTarget.value)}
          />
        )}
      </footer>
    </article>
  );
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
