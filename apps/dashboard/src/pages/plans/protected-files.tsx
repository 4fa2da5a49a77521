import type { PlanReview } from '@repohub/workplan';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../format.ts';
import { ask } from '../../hub.ts';
import { ActionButton, perform } from '../../parts/actions.tsx';

export function ProtectedFiles({
  plan: { project, protectedGlobs },
  mayProtect,
}: {
  plan: PlanReview;
  mayProtect: boolean;
}): JSX.Element {
  const [typed, setTyped] = useState('');
  const protect = async (): Promise<string> => {
    const glob = typed.trim();
    const all = await ask('protect', { project, add: [glob] });
    setTyped('');
    const covered = all.find((each) => each.glob === glob)?.files;
    if (!covered) throw new Error(`${glob} is protected, but no file fits it. Check its spelling.`);
    return `Protected ${glob}, which covers ${plural(covered, 'file')}.`;
  };
  const lift = async (glob: string): Promise<string> => {
    await ask('protect', { project, remove: [glob] });
    return `${glob} is no longer protected.`;
  };
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    void perform(protect);
  };
  return (
    <>
      <p class="muted">
        No plan of this repository may change a protected file, and the tests in it must pass.
        {protectedGlobs.length === 0 && ' None is protected yet.'}
      </p>
      {protectedGlobs.length > 0 && (
        <ul class="card rows">
          {protectedGlobs.map((glob) => (
            <li key={glob} class="protected spread">
              <code>{glob}</code>
              {mayProtect && (
                <ActionButton look="deny" act={() => lift(glob)}>
                  Lift
                </ActionButton>
              )}
            </li>
          ))}
        </ul>
      )}
      {mayProtect && (
        <form class="filters" onSubmit={onSubmit}>
          <input
            type="text"
            class="reason"
            required
            aria-label="Files to protect"
            placeholder="A path or a glob, such as test/**"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <button type="submit" class="button">
            Protect
          </button>
        </form>
      )}
    </>
  );
}
