/** Five tools that reach every operation, for clients that would rather not pay for all the schemas. */

import { checkDepth, HubError, type Scope, sha256Hex, type Tool } from '@repohub/core';
import { asArguments, jsonSchemaOf, parseArguments } from '@repohub/core/schemas';
import type { Logger } from 'pino';
import * as z from 'zod';
import { type Principal, requireScope } from '../auth/principal.ts';
import type { Dispatcher, ToolEntry } from '../dispatch/dispatcher.ts';
import type { Caller } from '../dispatch/tool-call.ts';
import {
  failureResult,
  successResult,
  type ToolResult,
  toFailure,
} from '../dispatch/tool-result.ts';
import { advertise, type ListedTool, PROJECT_ADVICE, type Surface } from './surface.ts';

const MAY_ASK_A_PERSON = ['run_execute', 'runtime_access', 'workplan_complete'];
const CATEGORIES = {
  read: 'Search and read code, data, records, the catalog and the plan.',
  write: 'Save memos and checkpoints, and change the work plan.',
  import: 'Import a test report as evidence.',
  runner: 'Run registered checks and commands.',
  state: 'Approvals, configuration and backup.',
};

type Category = keyof typeof CATEGORIES;

const TOOL_NAME = /^(?:repohub|repoplane)_(read|write|import|runner|state)$/;
const CATEGORIES_BY_SCOPE: Partial<Record<Scope, Category>> = {
  'hub.records.write': 'write',
  'hub.plan.write': 'write',
  'hub.reports.import': 'import',
  'hub.run': 'runner',
};

const input = z.strictObject({
  action: z.enum(['describe', 'call']),
  operation: z.string().max(100),
  detail: z.enum(['compact', 'complete']).optional(),
  known_schema_handle: z.string().max(256).optional(),
  schema_handle: z.string().max(256).optional(),
  arguments: z.record(z.string(), z.unknown()).optional(),
});
const schema = jsonSchemaOf(input);

function categoryOf({ scope, annotations }: Tool): Category {
  return CATEGORIES_BY_SCOPE[scope] ?? (annotations.readOnlyHint ? 'read' : 'state');
}

export class Toolbox implements Surface {
  private readonly contracts = new Map<string, Contracts>();

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly log: Logger,
  ) {}

  list(principal: Principal): ListedTool[] {
    return Object.entries(CATEGORIES).flatMap(([category, purpose]) => {
      const operations = this.operationsIn(category, principal).map(({ name }) => name);
      const properties = { ...schema.properties, operation: { type: 'string', enum: operations } };
      const listed = {
        name: `repohub_${category}`,
        description: `${purpose} First describe an operation; then call it with its schema_handle and arguments.`,
        inputSchema: advertise({ ...schema, properties }) as ListedTool['inputSchema'],
        annotations:
          category === 'read'
            ? { readOnlyHint: true }
            : { readOnlyHint: false, destructiveHint: false },
      };
      return operations.length > 0 ? [listed] : [];
    });
  }

  guide(principal: Principal): string[] {
    const operations = Object.keys(CATEGORIES).flatMap((category) => {
      const lines = this.operationsIn(category, principal).map(
        ({ name, whenToUse }) => `- ${name}: ${whenToUse}`,
      );
      return lines.length > 0 ? [`Operations of repohub_${category}:`, ...lines] : [];
    });
    return [...operations, PROJECT_ADVICE];
  }

  async call(name: string, given: unknown, caller: Caller): Promise<ToolResult> {
    try {
      const category = this.categoryNamed(name, caller.principal);
      checkDepth(given);
      const { cwd, session, parent_session, ...own } = asArguments(given);
      const asked = parseArguments(input, schema, own);
      checkMixing(asked);
      const { operation } = asked;
      const entry = this.entryIn(category, operation, caller.principal);
      const { handle, ...contracts } = this.contractsFor(entry);
      const answer = (status: string, contract?: object): ToolResult => {
        const value = { status, operation, schema_handle: handle, contract };
        const json = JSON.stringify(value);
        return successResult(caller.resultMode, value, json, () => json);
      };
      if (asked.action === 'describe') {
        return asked.known_schema_handle === handle
          ? answer('unchanged')
          : answer('ok', contracts[asked.detail ?? 'compact']);
      }
      if (asked.schema_handle !== handle) return answer('schema_changed', contracts.compact);

      // What a host plugin adds to the call beats what the model wrote inside it.
      const injected = Object.entries({ cwd, session, parent_session }).filter(
        ([, value]) => value !== undefined,
      );
      const envelope = { status: 'ok', operation, schema_handle: handle };
      const inner = { ...asked.arguments, ...Object.fromEntries(injected) };
      return await this.dispatcher.call(operation, inner, caller, envelope);
    } catch (error) {
      return failureResult(toFailure(error, this.log));
    }
  }

  private operationsIn(category: string, principal: Principal): Tool[] {
    const tools = this.dispatcher.toolsFor(principal).map(({ tool }) => tool);
    return tools.filter((tool) => categoryOf(tool) === category);
  }

  private categoryNamed(name: string, principal: Principal): string {
    const category = TOOL_NAME.exec(name)?.[1];
    if (category) return category;
    const names = this.list(principal).map((tool) => tool.name);
    throw this.dispatcher.unknownTool(
      `This connection has the toolbox, whose tools are ${names.join(', ')}.`,
    );
  }

  private entryIn(category: string, operation: string, principal: Principal): ToolEntry {
    const entry = this.dispatcher.entryFor(operation, principal);
    requireScope(principal, entry.tool.scope);
    // RepoPlane lists runtime_access under read. That is safe, since it only asks a person or
    // revokes a grant.
    const isRepoPlaneCategory = category === 'read' && operation === 'runtime_access';
    if (isRepoPlaneCategory || categoryOf(entry.tool) === category) return entry;
    throw new HubError(
      'invalid_argument',
      `${operation} is an operation of repohub_${categoryOf(entry.tool)}.`,
    );
  }

  private contractsFor(entry: ToolEntry): Contracts {
    const contracts = this.contracts.get(entry.tool.name) ?? contractsOf(entry);
    this.contracts.set(entry.tool.name, contracts);
    return contracts;
  }
}

function checkMixing(asked: z.output<typeof input>): void {
  const isCall = asked.action === 'call';
  const hasArguments = Object.keys(asked.arguments ?? {}).length > 0;
  if (isCall ? asked.detail || asked.known_schema_handle : asked.schema_handle || hasArguments) {
    const message =
      'describe takes detail and known_schema_handle, and call takes schema_handle and arguments.';
    throw new HubError('invalid_argument', message);
  }
  if (isCall && !asked.schema_handle) {
    throw new HubError('invalid_argument', 'call needs the schema_handle that describe gives.');
  }
}

interface Contracts {
  /** Changes with anything in the contract, and with nothing else. */
  handle: string;
  compact: object;
  /** With each argument's meaning, default and limits. */
  complete: object;
}

function contractsOf({ tool, schema }: ToolEntry): Contracts {
  const { readOnlyHint, idempotentHint } = tool.annotations;
  const withSchema = (input_schema: object): object => ({
    schema_version: 'operation-contract.v1',
    description: tool.description,
    input_schema,
    result_summary: `As the tool ${tool.name} gives it, under result.`,
    scope: tool.scope,
    side_effect: readOnlyHint ? 'none' : 'changes_state',
    approval: MAY_ASK_A_PERSON.includes(tool.name) ? 'may_ask_a_person' : 'none',
    retry: readOnlyHint || idempotentHint ? 'safe' : 'read_back_first',
  });
  const complete = withSchema(schema);
  const hash = sha256Hex(JSON.stringify(complete));
  return {
    handle: `schema:${tool.name}@sha256:${hash}`,
    compact: withSchema(advertise(schema)),
    complete,
  };
}
