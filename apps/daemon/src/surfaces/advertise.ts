import type { JsonSchema } from '@repohub/core/schemas';

/**
 * What `tools/list` shows, which every prompt pays for: names, types and choices. It does not
 * forbid other keys, because host plugins add some.
 */
export function advertise({
  type,
  enum: choices,
  properties,
  required,
  items,
}: JsonSchema): JsonSchema {
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, advertise(field)]);
  return {
    type,
    enum: choices,
    properties: properties && Object.fromEntries(fields),
    required,
    items: items && advertise(items),
  };
}
