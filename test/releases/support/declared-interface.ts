/** The part of the public interface that the source declares. */

import type { Command, Option } from 'commander';
import { createProgram } from '../../../apps/cli/src/program.ts';
import { adminApi } from '../../../apps/daemon/src/admin-operations.ts';
import { contextInput, planInput } from '../../../apps/daemon/src/agent-hosts/host-operations.ts';
import { profileSchema } from '../../../apps/daemon/src/settings/profile.ts';
import pluginManifest from '../../../apps/opencode-plugin/package.json' with { type: 'json' };
import { settingsSchema } from '../../../apps/opencode-plugin/src/settings/schema.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { errorRemedies, scopes } from '../../../packages/core/src/index.ts';
import { jsonSchemaOf } from '../../../packages/core/src/schemas/index.ts';
import { manifestSchema } from '../../../packages/runner/src/catalog/manifest.ts';
import { toolDefinitions } from '../../../scripts/tool-definitions.ts';
import { namesInSource, pluginCodes } from '../../support/source-names.ts';
import type { PublicInterface, Schema } from './compare.ts';

const VARIABLE = /\b(REPOHUB_[A-Z_]*[A-Z])\b|\bprocess\.env\.([A-Z_]+)/g;
const BUILT_PLUGIN = new URL('../../../dist/repohub-opencode/server.js', import.meta.url);

export async function declaredInterface(): Promise<PublicInterface> {
  const tools = await toolDefinitions();
  const inputs = [
    ...tools.map(({ name, input }) => [name, input] as const),
    ...Object.entries(adminApi.operations).map(
      ([name, { input }]) => [`/admin/${name}`, input] as const,
    ),
    ['/host/context', contextInput] as const,
    ['/host/plan', planInput] as const,
    ['profile', profileSchema('/')] as const,
    ['catalog manifest', manifestSchema] as const,
    ['plugin settings', settingsSchema] as const,
  ];
  const toolFacts = tools.flatMap(({ name, scope, annotations }) => [
    `${name} needs ${scope}`,
    ...Object.entries(annotations).map(([hint, value]) => `${name} has ${hint} ${value}`),
  ]);
  return {
    inputs: {
      ...Object.fromEntries(inputs.map(([name, input]) => [name, jsonSchemaOf(input) as Schema])),
      ...commandSchemas(createProgram(), 'repohub'),
    },
    facts: {
      tools: toolFacts,
      scopes: [...scopes],
      'error codes': [...Object.keys(errorRemedies), ...pluginCodes()],
      'environment variables': namesInSource(VARIABLE),
      programs: Object.keys(manifest.bin),
      'plugin entry points': Object.entries(pluginManifest.exports).map((entry) => entry.join(' ')),
      'plugin exports': Object.keys((await import(BUILT_PLUGIN.href)).default),
    },
  };
}

/** A command line as a schema, so that one comparison serves both. */
function commandSchemas(command: Command, name: string): Record<string, Schema> {
  const properties: Record<string, Schema> = {};
  const required: string[] = [];
  for (const option of command.options) {
    const spellings = [option.long, option.short, option.envVar];
    for (const spelling of spellings) if (spelling) properties[spelling] = optionSchema(option);
    if (option.mandatory) required.push(option.long ?? option.flags);
  }
  command.registeredArguments.forEach((argument, index) => {
    const position = `argument ${index + 1}`;
    properties[position] = valueSchema(argument);
    if (argument.required) required.push(position);
  });
  const below = command.commands.map((each) => commandSchemas(each, `${name} ${each.name()}`));
  return Object.assign({ [name]: { properties, required } }, ...below);
}

function optionSchema(option: Option): Schema {
  return option.required || option.optional ? valueSchema(option) : { type: 'boolean' };
}

function valueSchema({ argChoices, variadic }: Pick<Option, 'argChoices' | 'variadic'>): Schema {
  return { type: variadic ? 'array' : 'string', enum: argChoices };
}
