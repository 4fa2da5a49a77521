import { DEFAULT_TIME_LIMIT_MS } from '@repohub/core';
import type { Caller } from '@repohub/runner';
import * as z from 'zod';
import { toProject } from '../projects/project-registry.ts';
import { runnerOf } from '../required-capabilities.ts';
import { name, operation, served } from './admin-operation.ts';

const PERSON: Caller = {
  owner: 'terminal',
  tokenName: 'terminal',
  session: undefined,
  isAdmin: true,
};
const position = z.int().min(0);

export const runnerOperations = {
  'approval.list': operation({}, (_input, services) => runnerOf(services).requests()),
  'approval.offer': operation({ project: name, capability_id: name }, (input, services) => {
    const runner = runnerOf(services);
    const project = runner.withPolicy(toProject(served(input.project, services)));
    const deadline = Date.now() + DEFAULT_TIME_LIMIT_MS;
    return runner.run('offerEntry', { project, id: input.capability_id, deadline });
  }),
  'approval.decide': operation(
    { request_id: name, decision: z.enum(['once', 'session', 'until_changed', 'deny']) },
    ({ request_id: id, decision }, services, principal) =>
      runnerOf(services).decide(id, decision, principal?.name ?? 'terminal'),
  ),
  'run.follow': operation(
    { run_id: name, stdout: position, stderr: position },
    ({ run_id: id, ...input }, services) => {
      const runner = runnerOf(services);
      const projects = services.projects.registry.store.active.map((row) =>
        runner.withPolicy(toProject(row)),
      );
      const deadline = Date.now() + DEFAULT_TIME_LIMIT_MS;
      return runner.run('follow', { id, input, projects, caller: PERSON, deadline });
    },
  ),
};
