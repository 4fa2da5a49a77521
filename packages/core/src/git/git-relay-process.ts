/** Runs Git for a `GitRelay`, and ends once that lets go of it. */
import { executeGit, type GitJob } from './execute-git.ts';

process.on('message', async ({ id, job }: { id: number; job: GitJob }) => {
  const outcome = await executeGit(job);
  // A failure means that the hub is gone.
  process.send?.({ id, outcome }, () => undefined);
});
