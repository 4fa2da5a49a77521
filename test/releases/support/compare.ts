/** Tells whether an interface still keeps the promises of an earlier one. */
import { isDeepStrictEqual } from 'node:util';
import type * as z from 'zod';

export type Schema = z.core.JSONSchema.JSONSchema;

export interface PublicInterface {
  /** What a program may send, such as a tool's arguments. It may only widen. */
  inputs: Record<string, Schema>;
  /** What a program may count on, such as a result's fields. A list may only grow. */
  facts: Record<string, string[]>;
}

const UPPER_LIMITS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'] as const;
const LOWER_LIMITS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'] as const;
/** Whether another of these is wider cannot be told, so any other counts as narrower. */
const RULES = ['pattern', 'format', 'const', 'multipleOf'] as const;

/** A sentence for each promise of `released` that `present` breaks. */
export function brokenPromises(released: PublicInterface, present: PublicInterface): string[] {
  const narrowed = Object.entries(released.inputs).flatMap(([name, schema]) =>
    narrowings(name, schema, present.inputs[name]),
  );
  const lost = Object.entries(released.facts).flatMap(([topic, facts]) =>
    missingFrom(present.facts[topic], facts).map((fact) => `${topic}: ${fact} is gone`),
  );
  return [...narrowed, ...lost];
}

function missingFrom<Item>(list: Item[] | undefined, wanted: Item[] = []): Item[] {
  return wanted.filter((item) => !list?.includes(item));
}

function narrowings(place: string, was: Schema, is: Schema | undefined): string[] {
  if (!is) return [`${place} is gone`];
  if (was.anyOf || is.anyOf) return narrowedAlternatives(place, was, is);
  const own = [...narrowedValues(was, is), ...narrowedLimits(was, is)];
  return [...own.map((change) => `${place} ${change}`), ...narrowedParts(place, was, is)];
}

function narrowedAlternatives(place: string, was: Schema, is: Schema): string[] {
  const isStillTaken = (earlier: Schema): boolean =>
    (is.anyOf ?? [is]).some((present) => narrowings(place, earlier, present).length === 0);
  return (was.anyOf ?? [was]).every(isStillTaken) ? [] : [`${place} has lost one of its forms`];
}

function narrowedValues(was: Schema, is: Schema): string[] {
  const changes = missingFrom(was.required, is.required).map((name) => `now requires ${name}`);
  if (is.type && missingFrom(typesOf(is), typesOf(was)).length > 0) {
    changes.push(`is now of type ${is.type}`);
  }
  if (is.enum && !was.enum) changes.push('now takes only some values');
  if (is.enum) changes.push(...missingFrom(is.enum, was.enum).map((value) => `lost ${value}`));
  if ('default' in was && !isDeepStrictEqual(is.default, was.default)) {
    changes.push('has another default');
  }
  return changes;
}

function typesOf(schema: Schema): string[] {
  const types: string[] = [schema.type ?? 'any'].flat();
  return types.includes('number') ? [...types, 'integer'] : types;
}

function narrowedLimits(was: Schema, is: Schema): string[] {
  const lowered = UPPER_LIMITS.filter((key) => (is[key] ?? Infinity) < (was[key] ?? Infinity));
  const raised = LOWER_LIMITS.filter((key) => (is[key] ?? -Infinity) > (was[key] ?? -Infinity));
  const changed = RULES.filter((key) => key in is && is[key] !== was[key]);
  return [...lowered, ...raised, ...changed].map((key) => `now has ${key} ${is[key]}`);
}

function narrowedParts(place: string, was: Schema, is: Schema): string[] {
  const changes = Object.entries(was.properties ?? {}).flatMap(([name, field]) =>
    narrowings(`${place}.${name}`, field as Schema, is.properties?.[name] as Schema | undefined),
  );
  for (const part of ['items', 'additionalProperties', 'propertyNames'] as const) {
    // Absent takes anything, and false takes nothing.
    const [earlier = {}, present] = [was[part], is[part]] as (Schema | false | undefined)[];
    if (earlier === false || present === undefined) continue;
    changes.push(...narrowings(`${place}.${part}`, earlier, present || undefined));
  }
  return changes;
}
