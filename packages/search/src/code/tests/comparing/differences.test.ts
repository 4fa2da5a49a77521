import { expect, it } from 'vitest';
import { compareEdited, swap } from '../../../../../../test/support/test-edits.ts';

const BASE = {
  'test_read.py': `def test_read():\n    i = get_stream("stdin")\n    assert i.read() == "a"\n`,
  'read.test.js': "runAll({ skip: ['a'] });\ntest('reads', () => { expect(read()).toBe(1); });\n",
};

it.each([
  ['get_stream', '_get_stream', 'was: i = get_stream("stdin"); now: i = _get_stream("stdin")'],
  ['    i = get_stream("stdin")\n', '', 'lost: i = get_stream("stdin")'],
  ["['a']", "['a', 'b']", "was: runAll({ skip: ['a'] }); now: runAll({ skip: ['a', 'b'] })"],
  ['"a"', '("a" "b")', 'was: assert i.read() == "a"; now: assert i.read() == ("a" "b")'],
])('says what became of %j', async (old, now, why) => {
  const { findings } = await compareEdited(BASE, [swap(old, now)]);
  expect(findings.map((finding) => finding.why)).toEqual([why]);
});
