/** Makes a tool's arguments from the schema that `tools/list` gives for it. */
import fc from 'fast-check';
import type { JsonSchema } from '../../packages/core/src/schemas/index.ts';
import { jumbleOf, oddText } from './fuzzing.ts';

export type Fields = Record<string, unknown>;

/** Texts that mean something to the hub, by the name of the argument that takes them. */
export type KnownTexts = Record<string, string[]>;

const INJECTED: Record<string, JsonSchema> = {
  cwd: { type: 'string' },
  session: { type: 'string' },
  parent_session: { type: 'string' },
};

/** The sizes at which schemas, integers and buffers end. */
const EDGES = [20, 64, 128, 256, 500, 1024, 4096, 8192, 30_000, 2 ** 20, 2 ** 31, 2 ** 32, 2 ** 53];

const edge = fc
  .tuple(fc.constantFrom(...EDGES), fc.integer({ min: -1, max: 1 }))
  .map(([size, step]) => size + step);

const wrongValue = fc.constantFrom<unknown>(null, '', true, 7, -1, 0.5, '7', [], [[]], [null], {});

/** Whatever argument gets it for a path, it stays inside the test's own folder. */
const anyText = fc
  .oneof(
    oddText,
    fc.string({ unit: 'binary' }),
    jumbleOf(['src', '/', 'cart', '.ts', 'source:', 'git:', 'record:', 'HEAD', '1', 'T'], 5),
    fc.tuple(oddText, edge).map(([text, size]) => ''.padEnd(Math.min(size, 9000), text || 'a')),
  )
  .filter((text) => !/^(?:\s|source:|mutable:|\[|")*\/|\.\./.test(text));

function textFor(name: string, known: KnownTexts): fc.Arbitrary<string> {
  if (!known[name]?.length) return anyText;
  const real = fc.constantFrom(...known[name]);
  const nearly = fc.tuple(real, oddText).map(([text, odd]) => text + odd);
  const cutShort = real.map((text) => text.slice(0, -1));
  return fc.oneof({ arbitrary: real, weight: 6 }, nearly, cutShort, anyText);
}

function fittingValue(name: string, schema: JsonSchema, known: KnownTexts): fc.Arbitrary<unknown> {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  switch (schema.type) {
    case 'string':
      return textFor(name, known);
    case 'boolean':
      return fc.boolean();
    case 'integer':
      return fc.oneof(fc.nat(5), fc.nat(3000), edge);
    case 'number':
      return fc.double({ min: -1, max: 2, noNaN: true });
    case 'array':
      return fc.array(valueFor(name, schema.items ?? {}, known), { maxLength: 3 });
    case 'object':
      return schema.properties
        ? fc.record(fieldsFor(schema.properties, known), { requiredKeys: schema.required ?? [] })
        : fc.dictionary(textFor(name, known), fc.oneof(anyText, wrongValue), { maxKeys: 2 });
    default:
      throw new Error(`No values are made for the type of ${name}, ${schema.type}.`);
  }
}

/** Mostly what the schema asks for; else that as JSON in a text, or a value of another type. */
function valueFor(name: string, schema: JsonSchema, known: KnownTexts): fc.Arbitrary<unknown> {
  const fitting = fittingValue(name, schema, known);
  const asText = fitting.map((value) => JSON.stringify(value));
  return fc.oneof({ arbitrary: fitting, weight: 14 }, asText, wrongValue);
}

function fieldsFor(
  properties: Record<string, JsonSchema>,
  known: KnownTexts,
): Record<string, fc.Arbitrary<unknown>> {
  const fields = Object.entries(properties);
  return Object.fromEntries(fields.map(([name, field]) => [name, valueFor(name, field, known)]));
}

/** One to four arguments to lay over a call that works. An undefined one takes that argument away. */
export function changesFor(schema: JsonSchema, known: KnownTexts): fc.Arbitrary<Fields> {
  const entryOf = (properties: Record<string, JsonSchema>): fc.Arbitrary<[string, unknown]> =>
    fc.oneof(
      ...Object.entries(fieldsFor(properties, known)).map(([name, value]) =>
        fc.tuple(fc.constant(name), fc.option(value, { nil: undefined, freq: 12 })),
      ),
    );
  const entry = fc.oneof(
    { arbitrary: entryOf(schema.properties ?? {}), weight: 26 },
    { arbitrary: entryOf(INJECTED), weight: 3 },
    fc.tuple(oddText, wrongValue),
  );
  const count = fc.constantFrom(1, 1, 1, 2, 2, 3, 4);
  return count
    .chain((length) => fc.array(entry, { minLength: length, maxLength: length }))
    .map(Object.fromEntries);
}

/** A call with nothing but the schema behind it. */
export function callFor(schema: JsonSchema, known: KnownTexts): fc.Arbitrary<Fields> {
  return fittingValue('', schema, known) as fc.Arbitrary<Fields>;
}
