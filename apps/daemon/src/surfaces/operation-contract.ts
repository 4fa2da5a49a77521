import { sha256Hex } from '@repohub/core';
import type { ToolEntry } from '../dispatch/dispatcher.ts';
import { advertise } from './advertise.ts';

const MAY_ASK_A_PERSON = ['run_execute', 'runtime_access'];

export interface Contracts {
  /** Changes with anything in the contract, and with nothing else. */
  handle: string;
  compact: object;
  /** With each argument's meaning, default and limits. */
  complete: object;
}

export function contractsOf({ tool, schema }: ToolEntry): Contracts {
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
