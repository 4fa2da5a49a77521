/** Meets a model halfway: it may use the names of its host's own tools, and ask for too much. */

import { isDeepStrictEqual } from 'node:util';
import { type Alias, HubError, isRecord, type Warning } from '@repohub/core';
import { type JsonSchema, jsonSchemaOf, normalise, parseArguments } from '@repohub/core/schemas';
import * as z from 'zod';

type Arguments = Record<string, unknown>;

/** Replaces each alias with the tool's own arguments. Aliases are read in the tool's order. */
export function withoutAliases(
  given: Arguments,
  declared: Record<string, Alias>,
  schema: JsonSchema,
): Arguments {
  const aliases = { ...respellings(given, schema), ...declared };
  const used = Object.entries(aliases).filter(([name]) => Object.hasOwn(given, name));
  if (used.length === 0) return given;
  const own = Object.entries(given).filter(([name]) => !Object.hasOwn(aliases, name));
  const known = normalise(Object.fromEntries(own), schema) as Arguments;
  const setters = new Map<string, string>();
  for (const [name, alias] of used) {
    const meant = normalise(meaningOf(name, alias, given[name], known), schema) as Arguments;
    for (const [argument, value] of Object.entries(meant)) {
      const earlier = known[argument];
      if (clashes(earlier, value) && (typeof alias === 'string' || !alias.isRefinement)) {
        const rival = setters.get(argument) ?? argument;
        const message = `${name} and ${rival} both set ${argument}. Give one of them.`;
        throw new HubError('invalid_argument', message);
      }
      known[argument] = isRecord(earlier) && isRecord(value) ? { ...earlier, ...value } : value;
      setters.set(argument, name);
    }
  }
  return known;
}

/** The tools keep the names of their originals, so some have `taskID` and others `run_id`. */
function respellings(given: Arguments, { properties = {} }: JsonSchema): Record<string, string> {
  const bare = (name: string): string => name.toLowerCase().replace(/(?<=.)[_-]/g, '');
  const names = new Map(Object.keys(properties).map((name) => [bare(name), name]));
  const pairs = Object.keys(given).flatMap((name) => {
    const meant = !Object.hasOwn(properties, name) && names.get(bare(name));
    return meant ? [[name, meant]] : [];
  });
  return Object.fromEntries(pairs);
}

/** Two objects clash only in a field that both have. */
function clashes(earlier: unknown, later: unknown): boolean {
  if (isRecord(earlier) && isRecord(later))
    return Object.keys(later).some((field) => clashes(earlier[field], later[field]));
  return earlier !== undefined && !isDeepStrictEqual(earlier, later);
}

function meaningOf(name: string, alias: Alias, given: unknown, known: Arguments): Arguments {
  if (typeof alias === 'string') return { [alias]: given };
  const input = z.object({ [name]: alias.input.optional() });
  const value = parseArguments(input, jsonSchemaOf(input), { [name]: given })[name];
  return value === undefined ? {} : alias.read(value, known);
}

/** Every number that a tool caps is a limit, so less than was asked for is still an answer. */
export function withinCaps(
  given: Arguments,
  { properties = {} }: JsonSchema,
): { capped: Arguments; notes: Warning[] } {
  const capped = { ...given };
  const lowered: string[] = [];
  for (const name of Object.keys(given)) {
    const { maximum = Number.MAX_SAFE_INTEGER } = properties[name] ?? {};
    if (maximum === Number.MAX_SAFE_INTEGER) continue;
    const asked = normalise(given[name], properties[name]);
    if (typeof asked !== 'number' || asked <= maximum) continue;
    capped[name] = maximum;
    lowered.push(`${name} was lowered to its cap, ${maximum}.`);
  }
  const notes = lowered.length > 0 ? [{ code: 'limit_lowered', message: lowered.join(' ') }] : [];
  return { capped, notes };
}
