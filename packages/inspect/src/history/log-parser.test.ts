import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { jumbleOf, runs } from '../../../../test/support/fuzzing.ts';
import { Sandbox } from '../../../../test/support/sandbox.ts';
import { LOG_FORMAT, LogParser } from './log-parser.ts';

const sandbox = new Sandbox();
const LOOK_ALIKES = ['a', '\x01', 'diff --git ', '@@ -1 +9 @@', '++ b/', ':100644', '\t', '"', 'é'];
const text = jumbleOf([...LOOK_ALIKES, '\n'], 4).map((given) =>
  Buffer.from(given.replaceAll('\0', '')).toString(),
);
const file = fc.record({
  path: text.map((name) => `f${name.replaceAll('/', '').slice(0, 40)}`),
  text: text.map((line) => line.replace(/[\r\n]/g, '')),
});

it('takes no name, message or line of a commit for another part of it', () => {
  const files = fc.uniqueArray(file, { selector: ({ path }) => path, minLength: 12 });
  const property = fc.property(files, fc.array(text, { minLength: 12 }), (added, message) => {
    const root = sandbox.folder();
    sandbox.git(root, 'init');
    for (const { path, text } of added) writeFileSync(`${root}/${path}`, `${text}\n`);
    sandbox.git(root, 'add', '--all');
    sandbox.git(root, 'commit', `--message=Subject\n${message.join('\n')}`);

    const [commits, lines] = [[], new Set()];
    const parser = new LogParser({
      commit: (commit) => commits.push(commit),
      changedLine: (line) => lines.add(line),
    });
    const log = sandbox.git(root, 'log', LOG_FORMAT, '--raw', '--patch', '--unified=0');
    for (const line of log.split('\n')) parser.take(line);
    parser.end();
    expect(commits.map((commit) => new Set(commit.files))).toEqual([
      new Set(added.map(({ path }) => ({ path, status: 'A' }))),
    ]);
    expect(lines).toEqual(new Set(added.map((each) => ({ ...each, change: 'added', line: 1 }))));
  });
  fc.assert(property, runs(1));
});
