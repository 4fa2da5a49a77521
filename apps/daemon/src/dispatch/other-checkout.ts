import { isRefusal, nameSome, type Project, type Warning } from '@repohub/core';
import { Checkout, GitRelay } from '@repohub/core/git';

const MAX_NAMED = 5;
const GIT_TIME_MS = 2000;

const git = new GitRelay();

/** For a caller who works in a folder that the hub does not have, and may take the hub's files for its own. */
export async function otherCheckoutWarning(projects: Project[]): Promise<Warning> {
  const described = await Promise.all(projects.slice(0, MAX_NAMED).map(describe));
  const message =
    "Your folder is in no project of the hub. Answers and proofs concern the hub's checkout of " +
    `${nameSome(described, projects.length)}, and not your files.`;
  return { code: 'other_checkout', message };
}

async function describe({ alias, root }: Project): Promise<string> {
  const checkout = new Checkout(root, Date.now() + GIT_TIME_MS, git.execute);
  const head = await checkout.head().catch((error) => {
    if (isRefusal(error)) throw error;
  });
  return `${alias} (HEAD ${head ?? 'unknown'})`;
}
