import { defineTool, type Tool, type ToolCall } from '@repohub/core';
import { renderCatalog, renderInspection, renderPlan, renderRun } from '../rendering/index.ts';
import type { InspectReply, RunReply } from '../replies.ts';
import type { RunnerService } from '../runner-service.ts';
import { accessTool } from './access-tool.ts';
import { Gate } from './gate.ts';
import {
  catalogInput,
  executeInput,
  type InspectInput,
  inspectInput,
  MAX_WAIT_MS,
  prepareInput,
} from './inputs.ts';
import { callerOf, noteProjectOfRun, runTaskFor, taskFor } from './tasks.ts';
import { sliceUntil, waitForEnd } from './waiting.ts';

/** The first look at a large tree reads every input. */
const TIME_LIMIT_MS = 30_000;
const DEFAULT_WAIT_MS = 15_000;

export function runnerTools(service: RunnerService): Tool[] {
  const gate = new Gate(service);
  return [
    catalogTool(service),
    prepareTool(service),
    executeTool(service, gate),
    inspectTool(service),
    accessTool(service, gate),
  ];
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
      if (input.cursor)
        return service.run('nextPage', { input, caller: callerOf(call), deadline: call.deadline });
      return service.run('queryCatalog', await taskFor(service, input, call));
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
    handler: async (input, call) => service.run('prepare', await taskFor(service, input, call)),
  });
}

function executeTool(service: RunnerService, gate: Gate): Tool {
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
      const task = await runTaskFor(service, plan_id, project, call);
      let end = 0;
      const first = await gate.pass<RunReply>(call, async () => {
        // The wait for the run starts after that for the person.
        end = Math.min(Date.now() + wait_ms, latestEnd);
        const answer = await service.run('execute', {
          ...task,
          input: sliceUntil(end),
          deadline: deadlineOf(),
        });
        noteProjectOfRun(service, task, answer, call);
        return answer;
      });
      const join = async (input: number): Promise<RunReply> =>
        (await service.run('execute', { ...task, input, deadline: deadlineOf() })) as RunReply;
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
    render: renderInspection,
    async handler(input, call): Promise<InspectReply> {
      const isCancel = input.action === 'cancel';
      const end = Date.now() + (input.wait_ms ?? (isCancel ? DEFAULT_WAIT_MS : 0));
      const deadlineOf = renewable(call);
      const task = await runTaskFor(service, input.run_id, input.project, call);
      const ask = (asked: InspectInput, waitMs: number): Promise<InspectReply> =>
        service.run('inspect', { ...task, input: asked, waitMs, deadline: deadlineOf() });
      const repeated: InspectInput = isCancel ? { ...input, action: 'status' } : input;
      const first = await ask(input, sliceUntil(end));
      noteProjectOfRun(service, task, first, call);
      return waitForEnd(call, first, end, (waitMs) => ask(repeated, waitMs));
    },
  });
}

/** Waiting does not use up the time limit, so each step gets it whole. */
function renewable(call: ToolCall): () => number {
  const timeLimit = call.deadline - Date.now();
  return () => Date.now() + timeLimit;
}
