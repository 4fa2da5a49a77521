import { expect, it } from 'vitest';
import { parseProfileYaml } from './profile-yaml.ts';

it.each(['\n', '\r\n', '\r'])('reads lines that end with %j', (end) => {
  expect(parseProfileYaml(['# Ours', 'auth:', '  mode: oauth'].join(end))).toEqual({
    auth: { mode: 'oauth' },
  });
});

it('keeps every digit of an id that has no quotes', () => {
  expect(parseProfileYaml('subjects: [{subject: 110169484474386276334}, {subject: 007}]')).toEqual({
    subjects: [{ subject: '110169484474386276334' }, { subject: '007' }],
  });
});

it.each([
  ['subjects', 'auth:\n  subjects:\n  # - subject: ci'],
  ['projects', 'auth:\n  subjects:\n    - subject: ci\n      projects:\n        - # api'],
  ['callers', 'path_map: [{from: /a, to: /b, callers: ""}]'],
])('does not take %s with no value for no limit', (key, text) => {
  expect(() => parseProfileYaml(text)).toThrow(`${key} has no value`);
});

it('takes an empty list, and a blank key that limits nobody', () => {
  expect(parseProfileYaml('auth: {subjects: []}\nrunner:\n  projects:')).toEqual({
    auth: { subjects: [] },
    runner: { projects: null },
  });
});

it('refuses deep nesting before it parses, and takes a long list', () => {
  expect(() => parseProfileYaml(`auth:\n  subjects: ${'['.repeat(20_000)}`)).toThrow(
    'it nests more than 64 deep, at line 2',
  );
  const profile = parseProfileYaml(`subjects:\n${'- subject: ci\n'.repeat(10_000)}`);
  expect(profile).toHaveProperty('subjects.length', 10_000);
});
