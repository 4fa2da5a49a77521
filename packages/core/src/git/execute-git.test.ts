import { expect, it } from 'vitest';
import { executeGit } from './execute-git.ts';

it("takes a deadline with a fraction, as a project's share of a group's time has", async () => {
  const deadline = Date.now() + 30_000.5;
  const job = { args: ['--version'], env: process.env, input: undefined, deadline };
  expect((await executeGit(job)).output).toMatch(/^git version/);
});
