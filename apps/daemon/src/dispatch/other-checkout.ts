import { isRefusal, nameSome, type Project, type Warning } from '@repohub/core';
import type { StateClient } from '../state/state-client.ts';

const MAX_NAMED = 5;
const GIT_TIME_MS = 2000;

/** For a caller who works in a folder that the hub does not have, and may take the hub's files for its own. */
export async function otherCheckoutWarning(
  state: StateClient,
  projects: Project[],
): Promise<Warning> {
  const deadline = Date.now() + GIT_TIME_MS;
  const describe = async ({ alias, root }: Project): Promise<string> => {
    const head = await state.run('headOf', { root, deadline }).catch((error) => {
      if (isRefusal(error)) throw error;
    });
    return `${alias} (HEAD ${head ?? 'unknown'})`;
  };
  const described = await Promise.all(projects.slice(0, MAX_NAMED).map(describe));
  const message =
    "Your folder is in no project of the hub. Answers and proofs concern the hub's checkout of " +
    `${nameSome(described, projects.length)}, and not your files.`;
  return { code: 'other_checkout', message };
}
