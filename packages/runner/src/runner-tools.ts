import {
  defineTool,
  ignoreHubError,
  type Project,
  preview,
  projectOf,
  type Tool,
  type ToolCall,
} from '@repohub/core';
import { callerOf, type Gated } from '@repohub/core/approvals';
import { renderCatalog } from './catalog/render-catalog.ts';
import type { RunnerService } from './runner-service.ts';
import type { RunQuestion } from './runs/locate.ts';
import { renderInspection, renderPlan, renderRun } from './runs/render-runs.ts';
import { type InspectReply, isFinished, type RunReply } from './runs/replies.ts';
import {
  catalogInput,
  executeInput,
  type InspectInput,
  inspectInput,
  MAX_WAIT_MS,
  prepareInput,
} from './tool-arguments.ts';

/** The first look at a large tree reads every input. */
const TIME_LIMIT_MS = 30_000;
const DEFAULT_WAIT_MS = 15_000;
/** The time between two reports of progress. */
const SLICE_MS = 1000;

export function runnerTools(service: RunnerService): Tool[] {
  return [catalogTool(service), prepareTool(service), executeTool(service), inspectTool(service)];
}

function catalogTool(service: RunnerService): Tool {
  return defineTool({
    name: 'catalog_query',
    description:
      "Find a project's registered checks and commands. get says if one has passed on the current files.",
    whenToUse: 'before running tests, lint or a build, look for its registered entry.',
    input: catalogInput,
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderCatalog,
    async handler(input, call) {
      const { owner, deadline } = call;
      if (input.cursor) return service.run('nextPage', { input, owner, deadline });
      return service.run('queryCatalog', { ...(await service.jobFor(input, call)), owner });
    },
  });
}

function prepareTool(service: RunnerService): Tool {
  return defineTool({
    name: 'run_prepare',
    description: 'Plan a run of a catalog entry. Then call run_execute.',
    whenToUse:
      'plan a run of an entry, once your edits are done; an edit after this makes the plan stale.',
    input: prepareInput,
    scope: 'hub.run',
    annotations: { readOnlyHint: false, destructiveHint: false },
    timeLimitMs: TIME_LIMIT_MS,
    render: renderPlan,
    handler: async (input, call) => service.run('prepare', await service.jobFor(input, call)),
  });
}

function executeTool(service: RunnerService): Tool {
  return defineTool({
    name: 'run_execute',
    description: 'Run a plan once, and wait for its result. Repeating the call joins the same run.',
    whenToUse:
      'run the plan. A pass is proof only for the bytes that it ran on, so edit nothing meanwhile.',
    input: executeInput,
    scope: 'hub.run',
    annotations: { readOnlyHint: false, idempotentHint: true },
    timeLimitMs: TIME_LIMIT_MS,
    waitLimitMs: MAX_WAIT_MS,
    render: renderRun,
    async handler({ plan_id, wait_ms = DEFAULT_WAIT_MS, project }, call): Promise<RunReply> {
      const latestEnd = Date.now() + MAX_WAIT_MS;
      const deadlineOf = renewable(call);
      const job = await runJobFor(service, plan_id, project, call);
      let end = 0;
      const first = await service.gate<RunReply>(call, async () => {
        // The wait for the run starts after that for the person.
        end = Math.min(Date.now() + wait_ms, latestEnd);
        const answer = await service.run('execute', {
          ...job,
          input: sliceUntil(end),
          deadline: deadlineOf(),
        });
        noteProjectOfRun(service, job, answer, call);
        return answer;
      });
      const join = async (input: number): Promise<RunReply> =>
        (await service.run('execute', { ...job, input, deadline: deadlineOf() })) as RunReply;
      return waitForEnd(call, first, end, join);
    },
  });
}

function inspectTool(service: RunnerService): Tool {
  return defineTool({
    name: 'run_inspect',
    description: 'Wait for or cancel a run, or read its output, artifacts or receipt.',
    whenToUse: 'wait for a long run with wait_ms, read more of its output, or cancel it.',
    input: inspectInput,
    scope: 'hub.run',
    annotations: { readOnlyHint: false, destructiveHint: false },
    timeLimitMs: TIME_LIMIT_MS,
    waitLimitMs: MAX_WAIT_MS,
    worksDuringRestore: true,
    render: renderInspection,
    async handler(input, call): Promise<InspectReply> {
      const isCancel = input.action === 'cancel';
      const end = Date.now() + (input.wait_ms ?? (isCancel ? DEFAULT_WAIT_MS : 0));
      const deadlineOf = renewable(call);
      const job = await runJobFor(service, input.run_id, input.project, call);
      const ask = (asked: InspectInput, waitMs: number): Promise<InspectReply> =>
        service.run('inspect', { ...job, input: asked, waitMs, deadline: deadlineOf() });
      const repeated: InspectInput = isCancel ? { ...input, action: 'status' } : input;
      const first = await ask(input, sliceUntil(end));
      const here = await projectOf(call).catch(ignoreHubError);
      const home = noteProjectOfRun(service, job, first, call);
      const reply = await waitForEnd(call, first, end, (waitMs) => ask(repeated, waitMs));
      if (home && here && home.repositoryId !== here.repositoryId) {
        const message = `This run was in ${home.alias}, and says nothing of the files of ${here.alias}.`;
        reply.warnings.push({ code: 'other_project', message });
      }
      return reply;
    },
  });
}

/** Waiting does not use up the time limit, so each step gets it whole. */
function renewable(call: ToolCall): () => number {
  const timeLimit = call.deadline - Date.now();
  return () => Date.now() + timeLimit;
}

/** A run's id decides its project. Only where the call names one is the search narrowed. */
async function runJobFor(
  service: RunnerService,
  id: string,
  namedProject: string | undefined,
  call: ToolCall,
): Promise<RunQuestion> {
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
function noteProjectOfRun(
  service: RunnerService,
  { id, projects }: RunQuestion,
  answer: Gated<RunReply>,
  call: ToolCall,
): Project | undefined {
  const projectId = service.projectIdOfRun(id);
  const alias = 'request' in answer ? answer.request.project : undefined;
  const project = projects.find((each) => each.id === projectId || each.alias === alias);
  if (project) call.noteProject(project);
  return project;
}

function sliceUntil(end: number): number {
  return Math.max(0, Math.min(SLICE_MS, end - Date.now()));
}

/** Asks again, a slice at a time, until the run ends, the time is up or the caller leaves. */
async function waitForEnd<Reply extends RunReply>(
  call: ToolCall,
  first: Reply,
  end: number,
  again: (waitMs: number) => Promise<Reply>,
): Promise<Reply> {
  let reply = first;
  while (isGoing(reply) && Date.now() < end && !call.signal.aborted) {
    call.reportProgress?.(progressOf(reply));
    reply = await again(sliceUntil(end));
  }
  return reply;
}

function isGoing({ state }: RunReply): boolean {
  return !isFinished(state) && state !== 'prepared';
}

function progressOf(reply: RunReply): string {
  const { capability_id, state, duration_ms = 0, stdout_tail, stderr_tail } = reply;
  const lastLine = (stdout_tail ?? stderr_tail)?.trimEnd().split('\n').at(-1);
  const status = `${capability_id} ${state}, ${Math.round(duration_ms / 1000)} s`;
  return lastLine ? `${status}: ${preview(lastLine, 120)}` : status;
}
