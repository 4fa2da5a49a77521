import {
  defineTool,
  HubError,
  ignoreHubError,
  MAX_CHECK_WAIT_MS,
  type Project,
  projectOf,
  type Tool,
  type ToolCall,
} from '@repohub/core';
import { callerOf, type Gated } from '@repohub/core/approvals';
import { renderCatalog } from './catalog/render-catalog.ts';
import type { RunnerService } from './runner-service.ts';
import type { RunQuestion } from './runs/locate.ts';
import { renderInspection, renderPlan, renderRun } from './runs/render-runs.ts';
import type { InspectReply, RunReply } from './runs/replies.ts';
import {
  catalogInput,
  type ExecuteInput,
  executeAliases,
  executeInput,
  type InspectInput,
  inspectInput,
  prepareInput,
} from './tool-arguments.ts';
import { Waiter } from './waiting.ts';

/** The first look at a large tree reads every input. */
const TIME_LIMIT_MS = 30_000;
const DEFAULT_WAIT_MS = 15_000;

export function runnerTools(service: RunnerService): Tool[] {
  return [catalogTool(service), prepareTool(service), executeTool(service), inspectTool(service)];
}

function catalogTool(service: RunnerService): Tool {
  return defineTool({
    name: 'catalog_query',
    description:
      "Find a project's registered checks and commands. get says if one has passed on the current files.",
    whenToUse: 'see which checks a project has, and their arguments.',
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
    description:
      'Show what a run would do, and whether it is cached or has passed. It runs nothing.',
    whenToUse: 'only to look at a run first; run_execute takes its plan_id.',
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
    description:
      "Run one of the project's checks, and get its failures. It waits for the results. Entry " +
      'test takes arguments target (file or folder) and filter (part of a test name).',
    whenToUse:
      'run tests, lint or a build. A pass is proof only for the bytes that it ran on, so edit ' +
      'nothing meanwhile.',
    input: executeInput,
    daily: ['capability_id', 'arguments', 'wait_ms'],
    aliases: executeAliases,
    scope: 'hub.run',
    // This was released, and holds for a plan. With capability_id it holds only while the run goes.
    annotations: { readOnlyHint: false, idempotentHint: true },
    timeLimitMs: TIME_LIMIT_MS,
    waitLimitMs: MAX_CHECK_WAIT_MS,
    render: renderRun,
    async handler(input, call): Promise<RunReply> {
      const { capability_id, plan_id, wait_ms = MAX_CHECK_WAIT_MS } = input;
      if (plan_id !== undefined) return executePlan(service, { ...input, plan_id }, call);
      if (capability_id === undefined) {
        const message = 'Pass capability_id, such as "test", or a plan_id from run_prepare.';
        throw new HubError('invalid_argument', message);
      }
      const waiter = new Waiter(service, call, wait_ms);
      return waiter.runCheck(service.withPolicy(await projectOf(call)), {
        ...input,
        capability_id,
      });
    },
  });
}

async function executePlan(
  service: RunnerService,
  input: ExecuteInput & { plan_id: string },
  call: ToolCall,
): Promise<RunReply> {
  const { capability_id, arguments: values, configuration, cache_mode } = input;
  if (capability_id || values || configuration !== 'default' || cache_mode !== 'auto') {
    const message =
      'A plan has its own entry and arguments. Pass plan_id or capability_id, not both.';
    throw new HubError('invalid_argument', message);
  }
  const waiter = new Waiter(service, call, input.wait_ms ?? DEFAULT_WAIT_MS);
  const job = await runJobFor(service, input.plan_id, input.project, call);
  const first = await service.gate<RunReply>(call, async () => {
    waiter.restart();
    const answer = await service.run('execute', {
      ...job,
      input: waiter.sliceMs,
      deadline: waiter.deadline,
    });
    noteProjectOfRun(service, job, answer, call);
    return answer;
  });
  return waiter.untilEnd(first, () => waiter.join(job));
}

function inspectTool(service: RunnerService): Tool {
  return defineTool({
    name: 'run_inspect',
    description: 'Wait for or cancel a run, or read its output, tests, artifacts or receipt.',
    whenToUse: 'wait for a long run with wait_ms, read more of its output, or cancel it.',
    input: inspectInput,
    scope: 'hub.run',
    annotations: { readOnlyHint: false, destructiveHint: false },
    timeLimitMs: TIME_LIMIT_MS,
    waitLimitMs: MAX_CHECK_WAIT_MS,
    worksDuringRestore: true,
    render: renderInspection,
    async handler(input, call): Promise<InspectReply> {
      const isCancel = input.action === 'cancel';
      const waiter = new Waiter(service, call, input.wait_ms ?? (isCancel ? DEFAULT_WAIT_MS : 0));
      const job = await runJobFor(service, input.run_id, input.project, call);
      const ask = (asked: InspectInput): Promise<InspectReply> =>
        service.run('inspect', {
          ...job,
          input: asked,
          waitMs: waiter.sliceMs,
          deadline: waiter.deadline,
        });
      const repeated: InspectInput = isCancel ? { ...input, action: 'status' } : input;
      const first = await ask(input);
      const here = await projectOf(call).catch(ignoreHubError);
      const home = noteProjectOfRun(service, job, first, call);
      const reply = await waiter.untilEnd(first, () => ask(repeated));
      if (home && here && home.repositoryId !== here.repositoryId) {
        const message = `This run was in ${home.alias}, and says nothing of the files of ${here.alias}.`;
        reply.warnings.push({ code: 'other_project', message });
      }
      return reply;
    },
  });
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
