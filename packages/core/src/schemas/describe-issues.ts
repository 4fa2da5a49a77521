import type * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { type JsonSchema, jsonSchemaOf, schemaAt } from './json-schema.ts';
import { suggestName } from './suggest-name.ts';

const MAX_ISSUES = 5;
const MAX_QUOTED_LENGTH = 60;

/** Turns a failed parse into sentences that name each field. `noun` is "argument" or "key". */
export function describeIssues(error: z.ZodError, schema: z.ZodType, noun: string): string {
  const sentences = error.issues.slice(0, MAX_ISSUES).map((issue) => {
    const field = toDotPath(issue.path) || `the ${noun}s`;
    if (issue.code === 'unrecognized_keys')
      return describeUnknown(issue.keys, issue.path, schema, noun);
    if (issue.code === 'custom') return `${field} ${issue.message}.`;
    if (issue.code === 'invalid_type' && issue.input === undefined) return `${field} is required.`;
    if (issue.code === 'invalid_type')
      return `${field} must be of type ${issue.expected}, not ${quote(issue.input)}.`;
    if (issue.code === 'invalid_value')
      return `${field} must be one of ${issue.values.join(', ')}, not ${quote(issue.input)}.`;
    return `${field}: ${issue.message}.`;
  });
  return sentences.join(' ');
}

function describeUnknown(
  keys: string[],
  path: PropertyKey[],
  schema: z.ZodType,
  noun: string,
): string {
  let place: JsonSchema | undefined = jsonSchemaOf(schema);
  for (const step of path) {
    place = schemaAt(place, step);
  }
  const valid = Object.keys(place?.properties ?? {});
  const sentences = keys.slice(0, MAX_ISSUES).map((key) => {
    const shown = key.slice(0, MAX_QUOTED_LENGTH);
    const unknown = `Unknown ${noun} ${JSON.stringify([...path, shown].join('.'))}.`;
    return [unknown, suggestName(shown, valid)].filter(Boolean).join(' ');
  });
  return `${sentences.join(' ')} Valid: ${valid.join(', ')}.`;
}

function quote(value: unknown): string {
  const text = jsonOf(value);
  return text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
}

function jsonOf(value: unknown): string {
  try {
    return JSON.stringify(value) ?? 'nothing';
  } catch {
    // A YAML alias can make one.
    return 'a value that holds itself';
  }
}
