import type { ReportedConcern } from '@repohub/workplan';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ask, useLive } from '../hub.ts';
import { Notice, useChange } from '../parts.tsx';

const MAX_SHOWN = 50;

/** Each button accepts what stands beside it, and nothing that has changed since it was shown. */
export function PlanDoubts({
  planID,
  mayAccept,
}: {
  planID: string;
  mayAccept: boolean;
}): JSX.Element | null {
  const { data: concerns = [] } = useLive('doubts', { planID });
  const [change, problem] = useChange();
  const [reason, setReason] = useState('');
  const open = concerns.filter(({ accepted }) => !accepted);
  if (open.length === 0) return null;
  const accept = ({ key }: ReportedConcern): void =>
    void change(ask('accept', { planID, keys: [key], reason: reason || undefined }));
  return (
    <section class="card doubts">
      <h2>Doubts</h2>
      {problem && <Notice>{problem}</Notice>}
      {open.slice(0, MAX_SHOWN).map((each) => (
        <p key={each.key} class="refusal">
          <span>
            <code>{each.code}</code> {each.text} <span class="muted">{each.tasks.join(', ')}</span>
          </span>
          {mayAccept && !each.cannotBeAccepted && (
            // The second click of a double one would land on the doubt that has moved up.
            <button
              type="button"
              class="button"
              onClick={(event) => event.detail < 2 && accept(each)}
            >
              Accept
            </button>
          )}
        </p>
      ))}
      {open.length > MAX_SHOWN && (
        <p class="muted">
          <code>repohub plan accept</code> shows all {open.length}.
        </p>
      )}
      {mayAccept && (
        <input
          type="text"
          aria-label="Reason for accepting"
          placeholder="If you accept: why? The report says so"
          maxLength={1000}
          value={reason}
          onInput={(event) => setReason(event.currentTarget.value)}
        />
      )}
    </section>
  );
}
