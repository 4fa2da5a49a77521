/** Turns a tool call into what the runner's thread is sent. */
import { projectOf, type ToolCall } from '@repohub/core';
import type { ApprovalRequest } from '../replies.ts';
import type { RunnerService } from '../runner-service.ts';
import type { RunTask } from '../runs/locate.ts';
import type { Caller, Task } from '../settings.ts';

export function callerOf({ owner, tokenName, session, parentSession, scopes }: ToolCall): Caller {
  return {
    owner,
    tokenName,
    session: parentSession ?? session,
    isAdmin: scopes.includes('hub.admin'),
  };
}

export async function taskFor<Input>(
  service: RunnerService,
  input: Input,
  call: ToolCall,
): Promise<Task<Input>> {
  const project = service.withPolicy(await projectOf(call));
  return { input, project, caller: callerOf(call), deadline: call.deadline };
}

/** A run's id decides its project. Only where the call names one is the search narrowed. */
export async function runTaskFor(
  service: RunnerService,
  id: string,
  namedProject: string | undefined,
  call: ToolCall,
): Promise<Omit<RunTask<unknown>, 'input' | 'deadline'>> {
  const named = namedProject ? await projectOf(call) : undefined;
  const others = call
    .everyProject()
    .projects.filter((project) => !named || project.repositoryId === named.repositoryId);
  const projects = [...(named ? [named] : []), ...others].map((project) =>
    service.withPolicy(project),
  );
  return { id, projects, caller: callerOf(call) };
}

/** Call it only once the thread has answered, which shows that the run is the caller's. */
export function noteProjectOfRun(
  service: RunnerService,
  { id, projects }: Pick<RunTask<unknown>, 'id' | 'projects'>,
  answer: object | { request: ApprovalRequest },
  call: ToolCall,
): void {
  const projectId = service.projectIdOfRun(id);
  const alias = 'request' in answer ? answer.request.project : undefined;
  const project = projects.find((each) => each.id === projectId || each.alias === alias);
  if (project) call.noteProject(project);
}
