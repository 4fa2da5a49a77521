import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { cached, entry } from '../../support/runs.ts';
import { writeFiles } from '../../support/sandbox.ts';

const GIT_ENVIRONMENT = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
};

/** A proof covers the bytes of the program that ran. These are the same on every machine. */
const PROGRAMS = {
  'tools/unit': `#!/bin/sh
mkdir -p out
echo '<testsuite tests="1"><testcase classname="net" name="retries"/></testsuite>' > out/junit.xml
echo '1 test passed'
echo 'slow test: retries' >&2
`,
  'tools/build': '#!/bin/sh\nmkdir -p built\ncat src/net.ts > built/all.ts\n',
  'tools/version': '#!/bin/sh\necho 1.0\n',
  'tools/lint': '#!/bin/sh\necho "src/net.ts:4: magic number"\nexit 1\n',
};

export const SAMPLE_FILES = {
  ...PROGRAMS,
  ...entry('unit', ['./tools/unit'], {
    inputs: ['src/**'],
    outputs: ['out/junit.xml'],
    execution: { artifact_mode: 'capture' },
  }),
  ...entry('lint', ['./tools/lint'], { inputs: ['src/**'] }),
  ...entry(
    'build',
    ['./tools/build'],
    cached(['src/**'], ['built/**'], { qualification_checks: ['unit'] }, ['./tools/version']),
  ),
  'checks/unit.json': JSON.stringify({
    schema_version: 'verification-check.v1',
    id: 'unit',
    revision: 1,
    applies_to: { paths: ['src/**'] },
    capability: 'unit',
    configurations: ['default'],
    success: { minimum_executed_checks: 1 },
  }),
  'src/net.ts': `import { send } from './send';

export function upload() {
  const retryLimit = 3;
  return send(retryLimit);
}
`,
  'src/send.ts': 'export function send(tries) {\n  return tries;\n}\n',
  'events.jsonl': '{"level":"info"}\n{"level":"error"}\n',
  'notes.md': '# Notes\n\nThe gateway is in Seoul.\n',
  'AGENTS.md': 'Run the unit tests.\n',
  '.gitignore': 'out\nbuilt\n',
};

export function git(folder: string, ...args: string[]): void {
  execFileSync('git', args, { cwd: folder, env: GIT_ENVIRONMENT, stdio: 'pipe' });
}

export function commitAll(root: string, message: string): void {
  git(root, 'add', '--all');
  git(root, 'commit', '--message', message);
}

export function makeSampleProject(root: string): string {
  writeFiles(root, SAMPLE_FILES);
  for (const program of Object.keys(PROGRAMS)) chmodSync(path.join(root, program), 0o755);
  git(root, 'init', '--initial-branch=main');
  commitAll(root, 'Retry uploads');
  return root;
}
