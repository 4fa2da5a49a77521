/** Five tools that reach every operation, for clients that would rather not pay for all the schemas. */

import { checkDepth, HubError, type Scope, type Tool } from '@repohub/core';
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
import { advertise } from './advertise.ts';
import { type Contracts, contractsOf } from './operation-contract.ts';
import type { ListedTool, Surface } from './surface.ts';

const DRAWERS = {
  read: 'Search and read code, data, records, the catalog and the plan.',
  write: 'Save memos and checkpoints, and change the work plan.',
  import: 'Import a test report as evidence.',
  runner: 'Run registered checks and commands.',
  state: 'Approvals, configuration and backup.',
};

type Drawer = keyof typeof DRAWERS;

const DRAWER_NAME = /^(?:repohub|repoplane)_(read|write|import|runner|state)$/;
const DRAWERS_BY_SCOPE: Partial<Record<Scope, Drawer>> = {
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

function drawerOf({ scope, annotations }: Tool): Drawer {
  return DRAWERS_BY_SCOPE[scope] ?? (annotations.readOnlyHint ? 'read' : 'state');
}

export class Toolbox implements Surface {
  private readonly contracts = new Map<string, Contracts>();

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly log: Logger,
  ) {}

  list(principal: Principal): ListedTool[] {
    return Object.entries(DRAWERS).flatMap(([drawer, purpose]) => {
      const operations = this.operationsIn(drawer, principal).map(({ name }) => name);
      const properties = { ...schema.properties, operation: { type: 'string', enum: operations } };
      const listed = {
        name: `repohub_${drawer}`,
        description: `${purpose} First describe an operation; then call it with its schema_handle and arguments.`,
        inputSchema: advertise({ ...schema, properties }) as ListedTool['inputSchema'],
        annotations:
          drawer === 'read'
            ? { readOnlyHint: true }
            : { readOnlyHint: false, destructiveHint: false },
      };
      return operations.length > 0 ? [listed] : [];
    });
  }

  guide(principal: Principal): string[] {
    return Object.keys(DRAWERS).flatMap((drawer) => {
      const lines = this.operationsIn(drawer, principal).map(
        ({ name, whenToUse }) => `- ${name}: ${whenToUse}`,
      );
      return lines.length > 0 ? [`Operations of repohub_${drawer}:`, ...lines] : [];
    });
  }

  async call(name: string, given: unknown, caller: Caller): Promise<ToolResult> {
    try {
      const drawer = this.drawerNamed(name, caller.principal);
      checkDepth(given);
      const { cwd, session, parent_session, ...own } = asArguments(given);
      const asked = parseArguments(input, schema, own);
      checkMixing(asked);
      const { operation } = asked;
      const { handle, ...contracts } = this.contractsFor(
        this.entryIn(drawer, operation, caller.principal),
      );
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
      return await this.dispatcher.call(
        operation,
        { ...asked.arguments, ...Object.fromEntries(injected) },
        caller,
        envelope,
      );
    } catch (error) {
      return failureResult(toFailure(error, this.log));
    }
  }

  private operationsIn(drawer: string, principal: Principal): Tool[] {
    const tools = this.dispatcher.toolsFor(principal).map(({ tool }) => tool);
    return tools.filter((tool) => drawerOf(tool) === drawer);
  }

  private drawerNamed(name: string, principal: Principal): string {
    const drawer = DRAWER_NAME.exec(name)?.[1];
    if (drawer) return drawer;
    const names = this.list(principal).map((tool) => tool.name);
    throw new HubError(
      'unsupported_operation',
      `This connection has the toolbox, whose tools are ${names.join(', ')}.`,
    );
  }

  private entryIn(drawer: string, operation: string, principal: Principal): ToolEntry {
    const entry = this.dispatcher.entryFor(operation, principal);
    requireScope(principal, entry.tool.scope);
    // RepoPlane has it there. It can only ask a person, or give a grant up.
    const isWhereItWas = drawer === 'read' && operation === 'runtime_access';
    if (isWhereItWas || drawerOf(entry.tool) === drawer) return entry;
    throw new HubError(
      'invalid_argument',
      `${operation} is an operation of repohub_${drawerOf(entry.tool)}.`,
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
