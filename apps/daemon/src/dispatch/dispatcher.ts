import {
  checkDepth,
  DEFAULT_TIME_LIMIT_MS,
  type ErrorCode,
  foldWarnings,
  HubError,
  jsonBytes,
  OUT_OF_TIME,
  renderWarnings,
  type Tool,
  untilDeadline,
  type Warning,
} from '@repohub/core';
import {
  asArguments,
  type JsonSchema,
  jsonSchemaOf,
  parseArguments,
  suggestOrList,
} from '@repohub/core/schemas';
import type { Logger } from 'pino';
import type { Activity } from '../activity/activity.ts';
import { subjectOf } from '../activity/subjects.ts';
import { mayReach, type Principal, requireScope } from '../auth/principal.ts';
import type { Backups } from '../backup/backups.ts';
import type { CapabilityServices } from '../capabilities.ts';
import type { ProjectServices, TargetArguments } from '../projects/target-resolver.ts';
import type { StateClient } from '../state/state-client.ts';
import { otherCheckoutWarning } from './other-checkout.ts';
import { withinCaps, withoutAliases } from './read-arguments.ts';
import { type Caller, type Reached, splitInjected, toolCallOf } from './tool-call.ts';
import {
  type Failure,
  failureResult,
  successResult,
  type ToolResult,
  toFailure,
  withMutationState,
} from './tool-result.ts';

/** How long past its time limit a handler may take to return what it has. */
const DEADLINE_GRACE_MS = 2000;
const NOT_FOUND_CODES: ErrorCode[] = ['record_not_found', 'PLAN_NOT_FOUND'];

export interface ToolEntry {
  tool: Tool;
  schema: JsonSchema;
}

interface DispatchServices {
  projects: ProjectServices;
  activity: Activity;
  state: StateClient;
  backups: Backups;
  capabilities: CapabilityServices;
}

/** The one path of every call: scope, arguments, project, deadline, handler, rendering, usage. */
export class Dispatcher {
  private readonly entries = new Map<string, ToolEntry>();

  constructor(
    tools: Tool[],
    private readonly services: DispatchServices,
    private readonly log: Logger,
  ) {
    for (const tool of tools)
      this.entries.set(tool.name, { tool, schema: jsonSchemaOf(tool.input) });
  }

  toolsFor(principal: Principal): ToolEntry[] {
    return [...this.entries.values()].filter(({ tool }) => principal.scopes.includes(tool.scope));
  }

  toolNamed(name: unknown): Tool | undefined {
    return this.entries.get(name as string)?.tool;
  }

  entryFor(name: string, principal: Principal): ToolEntry {
    const entry = this.entries.get(name);
    if (entry) return entry;
    const names = this.toolsFor(principal).map(({ tool }) => tool.name);
    const shown = name.slice(0, 100);
    const advice = names.length > 0 ? ` ${suggestOrList(shown, names)}` : '';
    throw this.unknownTool(`There is no tool "${shown}".${advice}`);
  }

  /** Counts the call, and gives its refusal. */
  unknownTool(message: string): HubError {
    this.services.activity.calledUnknownTool();
    return new HubError('unsupported_operation', message);
  }

  /** Never rejects: a failure is a result too. With an `envelope`, the structured result is its `result`. */
  async call(name: string, given: unknown, caller: Caller, envelope?: object): Promise<ToolResult> {
    const startedAt = performance.now();
    const { principal, address } = caller;
    const tool = this.toolNamed(name);
    const isWrite = tool?.annotations.readOnlyHint === false;
    const reached: Reached = { projects: [], isFromElsewhere: false, notes: [] };
    let failure: Failure | undefined;
    let requestBytes = 0;
    let value: object | undefined;
    let answer: Answer;
    try {
      const entry = this.admit(name, given, principal);
      requestBytes = jsonBytes(given);
      value = await this.run(entry, given, caller, reached);
      const warnings = [
        ...reached.notes,
        ...(reached.isFromElsewhere
          ? [await otherCheckoutWarning(this.services.state, reached.projects)]
          : []),
        ...(entry.tool.mentionsAdoption?.(value) ? this.adoptionWarnings(reached, principal) : []),
      ];
      answer = answerOf(entry.tool, value, foldWarnings(warnings), caller, envelope);
    } catch (error) {
      failure = toFailure(error, this.log);
      if (failure.message === OUT_OF_TIME && tool?.input.shape.time_limit_ms)
        failure.message += ' Or raise time_limit_ms.';
      if (NOT_FOUND_CODES.includes(failure.code)) {
        for (const { message } of this.adoptionWarnings(reached, principal))
          failure.message += ` ${message}`;
      }
      answer = {
        result: failureResult(isWrite ? withMutationState(failure) : failure),
        structuredBytes: 0,
      };
    }

    const { result, structuredBytes } = answer;
    const durationMs = Math.round((performance.now() - startedAt) * 100) / 100;
    const textBytes = Buffer.byteLength(result.content[0]?.text ?? '');
    if (tool) {
      this.services.activity.called(
        { who: principal.name, address },
        {
          tool: name,
          isWrite,
          projects: reached.projects.map(({ alias }) => alias),
          subject: isWrite ? subjectOf(given, value) : undefined,
          outcome: failure?.code ?? 'ok',
          requestBytes,
          resultBytes: structuredBytes + textBytes,
          durationMs,
        },
      );
    }
    // Arguments and results can quote files, so only names, codes and sizes are logged.
    const { code, correlation_id } = failure ?? {};
    const logged = {
      tool: tool?.name,
      token_name: principal.name,
      code,
      correlation_id,
      duration_ms: durationMs,
    };
    this.log[failure ? 'info' : 'debug'](logged, 'tool call');
    const sizes = {
      structured_bytes: structuredBytes,
      text_bytes: textBytes,
      server_duration_ms: durationMs,
    };
    return { ...result, _meta: { 'repoplane/usage.v1': sizes } };
  }

  /** For a page that polls. It makes the same checks as `call`, but throws a failure and stays out of usage. */
  callUncounted<Reply>(name: string, given: object, caller: Caller): Promise<Reply> {
    return this.run(this.admit(name, given, caller.principal), given, caller) as Promise<Reply>;
  }

  private admit(name: string, given: unknown, principal: Principal): ToolEntry {
    const entry = this.entryFor(name, principal);
    requireScope(principal, entry.tool.scope);
    checkDepth(given);
    return entry;
  }

  private async run(
    { tool, schema }: ToolEntry,
    given: unknown,
    caller: Caller,
    reached?: Reached,
  ): Promise<object> {
    const { pathMap } = this.services.projects;
    const named = withoutAliases(asArguments(given), tool.aliases ?? {}, schema);
    const { injected, own } = splitInjected(pathMap.translate(named, caller.principal));
    const { capped, notes } = withinCaps(own, schema);
    const input = parseArguments(tool.input, schema, capped);
    reached?.notes.push(...notes);

    if (!tool.annotations.readOnlyHint && !tool.worksDuringRestore) await this.awaitRestore(caller);

    const { project, group, time_limit_ms } = input as TargetArguments & { time_limit_ms?: number };
    const timeLimitMs = time_limit_ms || tool.timeLimitMs || DEFAULT_TIME_LIMIT_MS;
    const call = toolCallOf(
      this.services.projects,
      caller,
      { ...injected, project, group, place: placeIn(tool, input) },
      timeLimitMs,
      reached,
    );
    const giveUpAt = call.deadline + (tool.waitLimitMs ?? 0) + DEADLINE_GRACE_MS;
    const answer = (): Promise<{ warnings?: Warning[] } | undefined> =>
      untilDeadline(tool.handler(input, call), giveUpAt);
    const { workplan } = this.services.capabilities;
    const value = await (workplan ? workplan.presence.during(call, answer) : answer());
    if (value) return value.warnings ? { ...value, warnings: foldWarnings(value.warnings) } : value;
    throw new HubError('deadline_exceeded', OUT_OF_TIME);
  }

  /** A write waits here before its time limit starts, so that a long restore does not make it fail. */
  private async awaitRestore({ signal }: Caller): Promise<void> {
    const { backups } = this.services;
    if (!backups.restoring) return;
    while (backups.restoring) await backups.restoring;
    if (signal.aborted)
      throw new HubError('deadline_exceeded', 'The call was given up during a restore.');
  }

  /** A call that named no project, as a list of them all, concerns each that the token may reach. */
  private adoptionWarnings({ projects }: Reached, principal: Principal): Warning[] {
    const { registry, earlier } = this.services.projects;
    const reachable = registry.store.active.filter((row) => mayReach(principal, row.repositoryId));
    return (projects.length > 0 ? projects : reachable).flatMap((each) =>
      earlier.warningsFor(each),
    );
  }
}

/** The argument that stands for the `path` of a host's own tools. */
function placeIn({ aliases }: Tool, input: Record<string, unknown>): string | undefined {
  return typeof aliases?.path === 'string' ? (input[aliases.path] as string) : undefined;
}

interface Answer {
  result: ToolResult;
  structuredBytes: number;
}

/** `warnings` are the dispatcher's own, and join the tool's in both forms of the reply. */
function answerOf(
  tool: Tool,
  value: { warnings?: Warning[] },
  warnings: Warning[],
  { resultMode }: Caller,
  envelope: object | undefined,
): Answer {
  const warned =
    warnings.length > 0 ? { ...value, warnings: [...(value.warnings ?? []), ...warnings] } : value;
  const structured = envelope ? { ...envelope, result: warned } : warned;
  const json = JSON.stringify(structured);
  const render = (): string => [tool.render(value), ...renderWarnings(warnings)].join('\n');
  const result = successResult(resultMode, structured, json, render);
  return { result, structuredBytes: result.structuredContent ? Buffer.byteLength(json) : 0 };
}
