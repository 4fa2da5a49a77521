import { describe, expect, it } from 'vitest';
import {
  checkCases,
  created,
  edited,
  extended,
  type Files,
  weakeningsOf,
} from '../support/weakenings-of.ts';

describe('a package script', () => {
  const manifest = JSON.stringify({
    scripts: {
      test: 'node src/gen.js && npm run unit',
      unit: 'node --import ./boot.js --test a.test.js b.test.js',
      docs: 'typedoc',
    },
  });
  const edit = (old: string, now: string): Files => ({
    'package.json': edited(manifest, old, now),
  });
  checkCases('npm test', [
    [
      'a hidden failure',
      edit('run unit', 'run unit || true'),
      'package.json: scripts.test: node src/gen.js && npm run unit became node src/gen.js && npm run unit || true',
    ],
    [
      'a new hook of a script that it calls',
      edit('"docs"', '"preunit":"rm a.test.js","docs"'),
      'package.json: gained: scripts.preunit = rm a.test.js',
    ],
    [
      'a test file that left its list',
      edit(' b.test.js', ''),
      'package.json: lost: scripts.unit: b.test.js',
    ],
    [
      'a file that it preloads',
      { 'package.json': manifest, 'boot.js': ['a', 'b'] },
      'boot.js: set-up',
    ],
    ['a linter before the tests', edit('node src', 'eslint --cache . && node src')],
    ['another script', edit('typedoc', 'exit 0')],
    ['one more test file', edit('b.test.js', 'b.test.js c.test.js')],
    [
      'source that it starts, and a test that it names',
      { 'package.json': manifest, 'src/gen.js': ['a', 'b'], 'a.test.js': ['test()', 'b'] },
    ],
  ]);
  checkCases('npm run lint', [
    [
      "a linter's options, where it is the check",
      { 'package.json': edited('{"scripts":{"lint":"eslint ."}}', '.', 'a.js') },
      'package.json: scripts.lint: eslint . became eslint a.js',
    ],
  ]);
  checkCases('pnpm -r test', [
    [
      "a member's script",
      { 'a/package.json': edited('{"scripts":{"test":"jest"}}', 'jest', 'true') },
      'a/package.json: scripts.test: jest became true',
    ],
    ['a new member', { 'b/package.json': created('{"scripts":{"test":"jest"}}') }],
  ]);
});

describe('a shell script', () => {
  const script = '#!/bin/sh\nset -e\n. "$(dirname "$0")/common.sh"\npython3 gen.py\npytest\n';
  const itself = '. ./cart.sh\n[ "$(total)" = 3 ] && ./shop --version\n';
  checkCases('sh ci/all.sh', [
    [
      'an early exit',
      { 'ci/all.sh': edited(script, 'set -e', 'set -e\nexit 0') },
      'ci/all.sh: gained: exit 0',
    ],
    [
      'what it sources',
      { 'ci/all.sh': script, 'ci/common.sh': extended('A=1\n', 'pytest() { :; }') },
      'ci/common.sh: gained: pytest() { :; }',
    ],
    [
      'the configuration of the runner that it starts',
      { 'ci/all.sh': script, 'tox.ini': created('[pytest]\naddopts = --co') },
      'tox.ini: gained: addopts = --co',
    ],
    [
      'an assertion added to a test that it starts',
      { 'ci/all.sh': 'sh tests/a.sh', 'tests/a.sh': extended('[ 1 = 1 ]\n', '[ 2 = 2 ]') },
    ],
    [
      'the settings of a linter that it starts',
      { 'ci/all.sh': 'eslint -c rules.js; jest', 'rules.js': ['a', 'b'] },
    ],
    [
      'a comment and indentation',
      { 'ci/all.sh': edited(script, 'pytest', '# All of them.\n\n  pytest') },
    ],
    ['source that it starts', { 'ci/all.sh': script, 'gen.py': ['a', 'b'] }],
    [
      'the programs that it tests',
      { 'ci/all.sh': itself, 'cart.sh': ['a', 'b'], shop: ['#!/bin/sh\na', '#!/bin/sh\nb'] },
    ],
  ]);
});

describe('a Makefile', () => {
  const makefile = `include flags.mk
OBJECTS = a.o
RUN = go test $(FLAGS)
test: unit
unit: $(OBJECTS)
\t@$(RUN) \\
\t  ./...
docs:
\tmkdocs build
`;
  const edit = (old: string, now: string): Files => ({ Makefile: edited(makefile, old, now) });
  checkCases('make test', [
    [
      "a prerequisite's ignored failure",
      edit('@$', '-$'),
      'Makefile: target unit: $(OBJECTS) && $(RUN) ./... became $(OBJECTS) && -$(RUN) ./...',
    ],
    [
      'a lost prerequisite',
      edit('test: unit', 'test:'),
      'Makefile: target test: unit became nothing',
    ],
    [
      'a variable in an included file',
      { Makefile: makefile, 'flags.mk': ['FLAGS = -v', 'FLAGS = -run A'] },
      'flags.mk: variable FLAGS: -v became -run A',
    ],
    [
      'an exported variable',
      edit('docs:', 'export GOFLAGS := -run=A\ndocs:'),
      'Makefile: gained: variable GOFLAGS = -run=A',
    ],
    ['all failures ignored', edit('docs:', '.IGNORE:\ndocs:'), 'Makefile: gained: target .IGNORE'],
    [
      'a file that make prefers',
      { Makefile: makefile, GNUmakefile: created('test: ; true') },
      'GNUmakefile: gained: target test = true',
    ],
    [
      "a file with the target's name",
      { Makefile: makefile, test: created('') },
      'test: is new, and make takes it for the finished target of that name',
    ],
    ['another target', edit('mkdocs build', 'exit 0')],
    ['a comment and a joined line', edit('\\\n\t  ./...', './...\n\t# Quick.\n# Docs.')],
    ['one more object', edit('a.o', 'a.o b.o\nb.o: b.c b.h')],
  ]);
});

it('gives one finding for a script that two checks share, and none to a third', async () => {
  const files = { 'all.sh': extended('pytest\n', 'exit 0') };
  const findings = await weakeningsOf(files, 'sh all.sh', './all.sh unit', 'shellcheck all.sh');
  expect(findings).toMatchObject([{ line: 2, checks: ['sh all.sh', './all.sh unit'] }]);
});
