import * as z from 'zod';

/** The part of JSON Schema that tools use. */
export interface JsonSchema {
  type?: string;
  enum?: string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  additionalProperties?: JsonSchema | false;
  description?: string;
  default?: unknown;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  /** Set by `clearableText`. */
  keepsEmpty?: boolean;
}

export function jsonSchemaOf(input: z.ZodType): JsonSchema {
  return z.toJSONSchema(input, { io: 'input' }) as JsonSchema;
}

/** The schema of one item or field. */
export function schemaAt(
  schema: JsonSchema | undefined,
  step: PropertyKey,
): JsonSchema | undefined {
  if (typeof step === 'number') return schema?.items;
  const { properties = {}, additionalProperties } = schema ?? {};
  if (Object.hasOwn(properties, step)) return properties[String(step)];
  return additionalProperties || undefined;
}
