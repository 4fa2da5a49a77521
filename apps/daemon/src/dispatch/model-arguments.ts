import { HubError } from '@repohub/core';
import type { JsonSchema } from './tool-schema.ts';

const MAX_DEPTH = 64;

/** Refuses nesting deep enough to overflow the stack of whatever handles the value next. */
export function checkDepth(value: unknown, depth = 0): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth >= MAX_DEPTH) {
    throw new HubError('limit_exceeded', `The arguments nest more than ${MAX_DEPTH} deep.`);
  }
  for (const inner of Object.values(value)) checkDepth(inner, depth + 1);
}

/**
 * Reads arguments the way models write them: `"7"` for 7, `"true"` for true, one value for a list,
 * a choice in any letter case, and null or `""` for "not given". What fits no such reading is left for the schema to refuse.
 */
export function normalise(value: unknown, schema: JsonSchema | undefined): unknown {
  switch (schema?.type) {
    case 'integer':
    case 'number':
      return typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value.trim())
        ? Number(value)
        : value;
    case 'boolean':
      return typeof value === 'string' && /^(true|false)$/i.test(value)
        ? value.length === 4
        : value;
    case 'string':
      return asText(value, schema);
    case 'array':
      return listOf(value).map((item) => normalise(item, schema.items));
    case 'object':
      return isRecord(value) ? normaliseFields(value, schema) : value;
    default:
      return value;
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function asText(value: unknown, { enum: choices }: JsonSchema): unknown {
  if (typeof value === 'number') return String(value);
  if (typeof value !== 'string') return value;
  return choices?.find((choice) => choice === value.trim().toLowerCase()) ?? value;
}

function isGiven(value: unknown): boolean {
  return value !== null && value !== '';
}

function normaliseFields(
  fields: Record<string, unknown>,
  { properties = {} }: JsonSchema,
): unknown {
  const entries = Object.entries(fields).flatMap(([name, value]) => {
    if (!Object.hasOwn(properties, name)) return [[name, value]];
    return isGiven(value) ? [[name, normalise(value, properties[name])]] : [];
  });
  return Object.fromEntries(entries);
}

function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value.filter(isGiven);
  if (typeof value !== 'string' || !/^\[\s*["\]]/.test(value)) return [value];
  try {
    const list = JSON.parse(value);
    checkDepth(list);
    return listOf(list);
  } catch {
    return [value];
  }
}
