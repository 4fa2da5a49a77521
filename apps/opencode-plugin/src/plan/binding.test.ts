import { expect, it } from 'vitest';
import { bindingIn, boundPrompt, markerIn, unboundPrompt } from './binding.ts';

it.each([
  ['[T-003] Cache', 'T-003'],
  [' [T-1200]Cache', 'T-1200'],
  ['Cache', undefined],
  ['Fix list[t-1], grid[T-1] and [t1]', undefined],
  ['[TODO] Fix Array[T]', undefined],
])('reads %j as naming %s', (description, taskID) => {
  expect(markerIn(description)).toBe(taskID);
});

it.each([
  '[T-3] a',
  '[t-003] a',
  '[T003] a',
  '[T-abc] a',
  '[T-003 a',
  'Do [T-003]',
  '[T-001] [T-002] a',
])('refuses %j', (description) => {
  expect(() => markerIn(description)).toThrow('TASK_BINDING_INVALID');
});

it('goes by its own block, not by one that the model copied or quoted', () => {
  const binding = { planID: 'plan_1', taskID: 'T-001', revision: 2 };
  const copied = boundPrompt('Work', { ...binding, taskID: 'T-009' }, 'read');
  expect(boundPrompt(copied, binding, 'read')).not.toContain('T-009');
  expect(bindingIn(boundPrompt(`As before:\n${copied}`, binding, 'read'))).toEqual({
    ...binding,
    hasRead: false,
  });
  expect(bindingIn(unboundPrompt(`As before:\n${copied}`))).toBeNull();
});
