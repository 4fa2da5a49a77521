import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { brokenPromises } from './compare.ts';

const FIELDS = {
  query: z.string().max(100),
  mode: z.enum(['exact', 'regex']).default('exact'),
  limit: z.int().min(1).max(50).optional(),
  tasks: z.array(z.strictObject({ title: z.string() })).max(8),
  project: z.string().nullable(),
  values: z.record(z.string(), z.string()),
};

function interfaceWith(fields = {}, results = ['items: array']) {
  const kept = Object.entries({ ...FIELDS, ...fields }).filter(([, field]) => field);
  const find = z.toJSONSchema(z.strictObject(Object.fromEntries(kept)), { io: 'input' });
  return { inputs: { find }, facts: { results } };
}

const released = interfaceWith();

describe('a broken promise', () => {
  it.each([
    [{ limit: undefined }, 'find.limit is gone'],
    [{ cursor: z.string() }, 'find now requires cursor'],
    [{ limit: z.int().min(1).max(50) }, 'find now requires limit'],
    [{ limit: z.int().min(1).max(49).optional() }, 'find.limit now has maximum 49'],
    [{ limit: z.int().min(2).max(50).optional() }, 'find.limit now has minimum 2'],
    [{ mode: z.enum(['exact', 'glob']).default('exact') }, 'find.mode lost regex'],
    [{ mode: z.enum(['exact', 'regex']).default('regex') }, 'find.mode has another default'],
    [{ query: z.string().max(99) }, 'find.query now has maxLength 99'],
    [{ query: z.string().regex(/a/) }, 'find.query now has pattern a'],
    [{ query: z.enum(['a', 'b']) }, 'find.query now takes only some values'],
    [{ query: z.boolean() }, 'find.query is now of type boolean'],
    [{ tasks: z.array(z.strictObject({})) }, 'find.tasks.items.title is gone'],
    [{ tasks: FIELDS.tasks.max(7) }, 'find.tasks now has maxItems 7'],
    [{ project: z.string() }, expect.stringMatching(/^find.project /)],
    [{ values: z.strictObject({}) }, 'find.values.additionalProperties is gone'],
  ])('is found in an input: %$', (fields, sentence) => {
    expect(brokenPromises(released, interfaceWith(fields))).toEqual([sentence]);
  });

  it('is found in a lost tool, and in a field of another type', () => {
    const present = { ...interfaceWith({}, ['items: object']), inputs: {} };
    expect(brokenPromises(released, present)).toEqual([
      'find is gone',
      'results: items: array is gone',
    ]);
  });
});

it('allows additions and wider limits', () => {
  const wider = {
    query: z.string().optional(),
    mode: z.enum(['exact', 'regex', 'glob']).default('exact'),
    limit: z.number().min(0).max(500).default(10),
    tasks: z.array(z.strictObject({ title: z.string().nullable(), notes: z.string().optional() })),
    cursor: z.string().optional(),
  };
  const present = interfaceWith(wider, ['items: array', 'total: number']);
  expect(brokenPromises(released, present)).toEqual([]);
});
