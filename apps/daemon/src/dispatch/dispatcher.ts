import {
  checkDepth,
  DEFAULT_TIME_LIMIT_MS,
  HubError,
  type Tool,
  untilDeadline,
} from '@repohub/core';
import { type JsonSchema, jsonSchemaOf } from '@repohub/core/schemas';
import { closest } from 'fastest-levenshtein';
import type { Logger } from 'pino';
import { type Principal, requireScope } from '../auth/principal.ts';
import type { ProjectServices, TargetArguments } from '../projects/target-resolver.ts';
import type { UsageCounter } from '../usage/usage-counter.ts';
import { parseArguments } from './model-arguments.ts';
import { type Caller, splitInjected, toolCallOf } from './tool-call.ts';
import {
  failureResult,
  successResult,
  type ToolResult,
  toFailure,
  withMutationState,
} from './tool-result.ts';

/** How long past its time limit a handler may take to return what it has. */
const DEADLINE_GRACE_MS = 2000;

export interface ToolEntry {
  tool: Tool;
  schema: JsonSchema;
}

/** The one path of every call: scope, arguments, project, deadline, handler, rendering, usage. */
export class Dispatcher {
  private readonly entries = new Map<string, ToolEntry>();

  constructor(
    tools: Tool[],
    private readonly projects: ProjectServices,
    private readonly usage: UsageCounter,
    private readonly log: Logger,
  ) {
    for (const tool of tools)
      this.entries.set(tool.name, { tool, schema: jsonSchemaOf(tool.input) });
  }

  toolsFor(principal: Principal): ToolEntry[] {
    return [...this.entries.values()].filter(({ tool }) => principal.scopes.includes(tool.scope));
  }

  entryFor(name: string, principal: Principal): ToolEntry {
    const entry = this.entries.get(name);
    if (entry) return entry;
    throw this.unknownTool(name, principal);
  }

  /** Never rejects: a failure is a result too. With an `envelope`, the structured result is its `result`. */
  async call(name: string, given: unknown, caller: Caller, envelope?: object): Promise<ToolResult> {
    const startedAt = performance.now();
    const entry = this.entries.get(name);
    // Arguments and results can quote files, so only names, codes and sizes are logged.
    const logged: Record<string, unknown> = {
      tool: entry?.tool.name,
      token_name: caller.principal.name,
    };
    let requestBytes = 0;
    let structuredBytes = 0;
    let result: ToolResult;
    try {
      if (!entry) throw this.unknownTool(name, caller.principal);
      requireScope(caller.principal, entry.tool.scope);
      checkDepth(given);
      requestBytes = Buffer.byteLength(JSON.stringify(given));
      const value = await this.run(entry.tool, entry.schema, given, caller);
      const structured = envelope ? { ...envelope, result: value } : value;
      const json = JSON.stringify(structured);
      result = successResult(caller.resultMode, structured, json, () => entry.tool.render(value));
      if (result.structuredContent) structuredBytes = Buffer.byteLength(json);
    } catch (error) {
      const failure = toFailure(error, this.log);
      Object.assign(logged, { code: failure.code, correlation_id: failure.correlation_id });
      const isWrite = entry?.tool.annotations.readOnlyHint === false;
      result = failureResult(isWrite ? withMutationState(failure) : failure);
    }

    const durationMs = Math.round((performance.now() - startedAt) * 100) / 100;
    const textBytes = Buffer.byteLength(result.content[0]?.text ?? '');
    const failed = result.isError === true;
    const resultBytes = structuredBytes + textBytes;
    if (entry) this.usage.count(name, { failed, requestBytes, resultBytes, durationMs });
    this.log[failed ? 'info' : 'debug']({ ...logged, duration_ms: durationMs }, 'tool call');
    const sizes = {
      structured_bytes: structuredBytes,
      text_bytes: textBytes,
      server_duration_ms: durationMs,
    };
    return { ...result, _meta: { 'repoplane/usage.v1': sizes } };
  }

  private async run(
    tool: Tool,
    schema: JsonSchema,
    given: unknown,
    caller: Caller,
  ): Promise<object> {
    const { injected, own } = splitInjected(given);
    const input = parseArguments(tool.input, schema, own);

    const { project, group, time_limit_ms } = input as TargetArguments & { time_limit_ms?: number };
    const timeLimitMs = time_limit_ms || tool.timeLimitMs || DEFAULT_TIME_LIMIT_MS;
    const call = toolCallOf(this.projects, caller, { ...injected, project, group }, timeLimitMs);
    const giveUpAt = call.deadline + (tool.waitLimitMs ?? 0) + DEADLINE_GRACE_MS;
    const value = await untilDeadline(tool.handler(input, call), giveUpAt);
    if (value) return value;
    throw new HubError(
      'deadline_exceeded',
      'Time ran out. Narrow the call or raise time_limit_ms.',
    );
  }

  private unknownTool(name: string, principal: Principal): HubError {
    const names = this.toolsFor(principal).map(({ tool }) => tool.name);
    const shown = name.slice(0, 100);
    const advice = names.length > 0 ? ` The nearest is "${closest(shown, names)}".` : '';
    return new HubError('unsupported_operation', `There is no tool "${shown}".${advice}`);
  }
}
