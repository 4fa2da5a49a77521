/** Writes docs/tools.md from the tool definitions. With --check, fails if that page is outdated. */
import { readFileSync, writeFileSync } from 'node:fs';
import { errorRemedies, type Tool } from '../packages/core/src/index.ts';
import { type JsonSchema, jsonSchemaOf } from '../packages/core/src/schemas/index.ts';
import { toolDefinitions } from './tool-definitions.ts';

const PAGE = new URL('../docs/tools.md', import.meta.url);

function row(cells: string[]): string {
  return `| ${cells.join(' | ')} |`;
}

function valuesOf(field: JsonSchema): string {
  if (field.enum) return field.enum.map((choice) => `\`${choice}\``).join(', ');
  if (field.items) return `up to ${field.maxItems} of: ${valuesOf(field.items)}`;
  if (field.maximum && field.maximum < Number.MAX_SAFE_INTEGER)
    return `${field.type} up to ${field.maximum.toLocaleString('en-US')}`;
  if (field.maxLength) return `text up to ${field.maxLength.toLocaleString('en-US')} long`;
  return field.type ?? '';
}

function describeAliases({ aliases = {} }: Tool): string {
  const names = new Map<string, string[]>();
  for (const [name, alias] of Object.entries(aliases)) {
    const meaning = typeof alias === 'string' ? `\`${alias}\`` : `${alias.input.description}`;
    names.set(meaning, [...(names.get(meaning) ?? []), `\`${name}\``]);
  }
  const lines = [...names].map(([meaning, each]) => row([each.join(', '), meaning]));
  return lines.length > 0 ? `\n| Alias | Read as |\n| --- | --- |\n${lines.join('\n')}\n` : '';
}

function describeTool(tool: Tool): string {
  const fields = Object.entries(jsonSchemaOf(tool.input).properties ?? {}).map(([name, field]) => {
    const fallback = field.default === undefined ? '' : `\`${field.default}\``;
    return row([
      `\`${name}\`${tool.daily?.includes(name) ? ' *' : ''}`,
      valuesOf(field),
      fallback,
      field.description ?? '',
    ]);
  });
  const access = tool.annotations.readOnlyHint ? ' It changes nothing.' : '';
  return `## ${tool.name}

${tool.description}

Needs the scope \`${tool.scope}\`.${access}${tool.daily ? ' `core.v1` lists it.' : ''}

| Argument | Values | Default | Meaning |
| --- | --- | --- | --- |
${fields.join('\n')}
${describeAliases(tool)}`;
}

const tools = await toolDefinitions();
const errors = Object.entries(errorRemedies).map(([code, remedy]) => row([`\`${code}\``, remedy]));
const page = `# Tool reference

Made from the tool definitions by \`npm run docs\`. [Calls and replies](calls.md) has what all tools share.
A star marks the arguments that [\`core.v1\`](connecting.md#the-daily-tools) lists; it accepts the others too.

${tools.map(describeTool).join('\n')}
## Error codes

| Code | Remedy |
| --- | --- |
${errors.join('\n')}
`;

if (!process.argv.includes('--check')) {
  writeFileSync(PAGE, page);
} else if (readFileSync(PAGE, 'utf8') !== page) {
  console.error('docs/tools.md is outdated. Run: npm run docs');
  process.exitCode = 1;
}
