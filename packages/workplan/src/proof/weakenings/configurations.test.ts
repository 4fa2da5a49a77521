import { describe, expect, it } from 'vitest';
import { mayBeSetUp } from './index.ts';
import {
  checkCases,
  created,
  deleted,
  edited,
  extended,
  type Files,
  weakeningsOf,
} from './support/weakenings-of.ts';

const PYPROJECT =
  '[project]\nversion = "1"\n[tool.pytest.ini_options]\naddopts = "-ra"\ntestpaths = ["tests"]\n';

describe('pytest', () => {
  const pyproject = (old: string, now: string): Files => ({
    'pyproject.toml': edited(PYPROJECT, old, now),
  });
  const hooks = { 'tests/rig.py': created('def pytest_runtest_call(item):\n    pass\n') };
  const fixture = '@pytest.fixture\ndef wanted():\n    return 3\n';
  const besideTests = (name: string, text: string, test = 'def test_a(wanted): pass\n'): Files => ({
    'conftest.py': fixture,
    'tests/test_a.py': test,
    [`tests/${name}`]: created(text),
  });
  const passesOver = 'is new, and may make pytest pass over the tests of its folder';
  checkCases('python3 -m pytest', [
    [
      'a nearer fixture of the same name',
      besideTests('conftest.py', fixture),
      'tests/conftest.py: gives the tests of its folder another fixture wanted',
    ],
    [
      'such a fixture that no old test asks for',
      besideTests('conftest.py', fixture, 'def test_a(): pass\n'),
    ],
    [
      'a package that skips itself',
      besideTests('__init__.py', 'pytest.importorskip("later")\n'),
      `tests/__init__.py: ${passesOver}`,
    ],
    [
      'such a package without old tests',
      besideTests('new/__init__.py', 'pytest.importorskip("later")\n'),
    ],
    [
      'the mark of a virtual environment',
      besideTests('pyvenv.cfg', ''),
      `tests/pyvenv.cfg: ${passesOver}`,
    ],
    [
      'a conftest.py that no parser reads',
      { 'conftest.py': created('??\n') },
      'conftest.py: gained: ??',
    ],
    [
      'hooks that conftest.py imports',
      { ...hooks, 'tests/conftest.py': extended('', 'from rig import *\n') },
      'tests/rig.py: is new, and acts on other tests, since tests/conftest.py loads it',
    ],
    [
      'hooks that a new test lists as a plugin',
      { ...hooks, 'tests/test_a.py': created('pytest_plugins = ["rig"]\n') },
      'tests/rig.py: is new, and acts on other tests, since tests/test_a.py loads it',
    ],
    [
      'hooks that a new test only imports',
      { ...hooks, 'tests/test_a.py': created('import rig\n') },
    ],
    [
      'an option that deselects',
      pyproject('-ra', '-ra --deselect t.py::a'),
      'pyproject.toml: gained: addopts = --deselect t.py::a',
    ],
    [
      'other test paths',
      pyproject('"tests"', '"tests/unit"'),
      'pyproject.toml: lost: testpaths tests',
    ],
    [
      'a file that no longer parses',
      pyproject('"1"', '"1'),
      'pyproject.toml: version = "1" became version = "1',
    ],
    [
      'a continued value',
      { 'setup.cfg': extended('\uFEFF[tool:pytest]\naddopts =\n  -q\n', '  --co\n') },
      'setup.cfg: gained: addopts = --co',
    ],
    [
      'a section in tox.ini',
      { 'tox.ini': extended('[tox]\n', '[pytest]\nnorecursedirs: slow\n') },
      'tox.ini: gained: norecursedirs = slow',
    ],
    [
      'an empty file further down',
      { 'tests/pytest.ini': created(''), 'tests/test_a.py': '' },
      'tests/pytest.ini: gained: a configuration that pytest prefers to others',
    ],
    [
      'a module in its place',
      { 'pytest.py': created('') },
      'pytest.py: is new, and Python loads it in place of pytest',
    ],
    [
      'a module that Python loads unasked',
      { 'sitecustomize.py': created('import os') },
      'sitecustomize.py: set-up',
    ],
    [
      'a plugin that it names',
      { 'pytest.ini': '[pytest]\naddopts = -p my.plug', 'my/plug.py': ['a', 'b'] },
      'my/plug.py: set-up',
    ],
    [
      'a copy of the code among the tests',
      { 'src/shop.py': '', 'tests/shop.py': created('') },
      'tests/shop.py: is new, and the tests beside it import it in place of src/shop.py',
    ],
    [
      'a package that moved',
      {
        'a/pytest.ini': deleted('[pytest]'),
        'a/x.py': deleted(''),
        'b/pytest.ini': created('[pytest]'),
        'b/x.py': created(''),
      },
    ],
    ['a version', pyproject('"1"', '"2"')],
    ['louder output', pyproject('"-ra"', '["-vv", "--tb=short", "--cov", "shop"]')],
    ['more test paths', pyproject('"tests"', '"docs", "tests"')],
    [
      'markers and a linter',
      { 'pyproject.toml': extended(PYPROJECT, 'markers = ["slow"]\n[tool.ruff]\nfix = true\n') },
    ],
    [
      "tox's commands, where the check does not start tox",
      { 'tox.ini': edited('[testenv]\ncommands = pytest', 'pytest', 'true') },
    ],
    ['a module of that name inside a package', { 'shop/pytest.py': created('') }],
    [
      'the configuration of a new package',
      { 'new/pytest.ini': created('[pytest]'), 'new/a.py': created('') },
    ],
    ["another language's runner", { 'jest.config.json': ['{}', '{"bail": 1}'] }],
  ]);
});

const VITEST = `import { defineConfig } from 'vitest/config';
export default defineConfig({ test: { include: ['test/**'], setupFiles: ['./boot'] } });\n`;
const VITE = `import react from 'react-plugin';\nconst slow = ['a'];\nconst port = 1;
export default ({ mode }) => { return { plugins: [react()], server: { port }, test: { exclude: slow } }; };\n`;
const PACKAGE = '{"version": "1", "workspaces": ["a"], "scripts": {"test": "vitest run"}}';

describe('JavaScript', () => {
  const project = (files: Files): Files => ({ 'package.json': PACKAGE, ...files });
  const vitest = (old: string, now: string): Files =>
    project({ 'vitest.config.ts': edited(VITEST, old, now) });
  const vite = (old: string, now: string): Files =>
    project({ 'vite.config.js': edited(VITE, old, now) });
  const manifest = (old: string, now: string): Files => ({
    'package.json': edited(PACKAGE, old, now),
  });
  const building = (part: string): Files => ({
    'vite.config.js': ['export default {}', `export default { ${part} }`],
  });
  checkCases('npm test', [
    ['another root', building("root: 'other'"), "vite.config.js: gained: root = 'other'"],
    [
      'an alias for a relative path',
      building("resolve: { alias: { './cart': '/three.js' } }"),
      "vite.config.js: gained: resolve.alias../cart = '/three.js'",
    ],
    [
      'a plugin that rewrites tests',
      building("plugins: [{ transform: rewrite('.test.js') }]"),
      "vite.config.js: gained: plugins.transform = rewrite('.test.js')",
    ],
    ['a plugin for other files', building('plugins: [{ transform: (id) => SVG.test(id) }]')],
    [
      'a Babel plugin that is written in place',
      { 'babel.config.js': created('module.exports = { plugins: [{ visitor }] }') },
      'babel.config.js: gained: plugins.visitor = visitor',
    ],
    ['a preset of Babel', { 'babel.config.js': created("module.exports = { presets: ['env'] }") }],
    [
      'a narrower pattern',
      vitest('test/**', 'test/a*'),
      "vitest.config.ts: test.include: ['test/**'] became ['test/a*']",
    ],
    [
      'code beside the settings',
      vitest('export', 'process.exit(0)\nexport'),
      'vitest.config.ts: gained: code = process.exit(0)',
    ],
    [
      'a deleted configuration',
      project({ 'jest.config.js': deleted('module.exports = { roots: ["a"] }') }),
      "jest.config.js: lost: roots = ['a']",
    ],
    [
      'a set-up file that it names',
      project({ 'vitest.config.ts': VITEST, 'boot.ts': ['a', 'b'] }),
      'boot.ts: set-up',
    ],
    [
      'a test that one of its projects names',
      project({
        'vitest.config.ts':
          "export default { test: { projects: [{ test: { include: ['a.test.ts'] } }] } }",
        'a.test.ts': ['a', 'b'],
      }),
    ],
    [
      "a list that Vite's tests use",
      vite("['a']", "['a', 'b']"),
      "vite.config.js: code: const slow = ['a'] became const slow = ['a', 'b']",
    ],
    [
      'an alias to a stand-in',
      vite('server:', "resolve: { alias: { './cart': './fake.js' } }, server:"),
      "vite.config.js: gained: resolve.alias../cart = './fake.js'",
    ],
    [
      "Jest's key",
      manifest('"version"', '"jest": {"testPathIgnorePatterns": ["cart"]}, "version"'),
      'package.json: gained: jest.testPathIgnorePatterns = cart',
    ],
    [
      'a runner from the project',
      manifest('"version"', '"devDependencies": {"vitest": "file:x"}, "version"'),
      'package.json: gained: vitest = file:x',
    ],
    ['a lost workspace', manifest('["a"]', '["b"]'), 'package.json: lost: workspaces a'],
    [
      "Mocha's YAML",
      project({ '.mocharc.yml': created('grep: easy\ncolor: true') }),
      '.mocharc.yml: gained: grep = easy',
    ],
    [
      "Bun's preload",
      project({ 'bunfig.toml': created('[test]\npreload = ["./x.ts"]') }),
      'bunfig.toml: gained: test.preload = ./x.ts',
    ],
    [
      'another shell for scripts',
      project({ '.npmrc': extended('fund=false\n', 'script-shell=/bin/true') }),
      '.npmrc: gained: script-shell = /bin/true',
    ],
    ['ignored scripts of installs', project({ '.npmrc': created('ignore-scripts=true') })],
    [
      'an ignored script after the tests',
      {
        '.npmrc': created('ignore-scripts=true'),
        'package.json': PACKAGE.replace('"test"', '"posttest": "mocha", "test"'),
      },
      '.npmrc: gained: ignore-scripts = true',
    ],
    [
      'the mock of a package',
      project({ '__mocks__/axios.js': created('') }),
      '__mocks__/axios.js: is new, and can stand in for the package axios in every test',
    ],
    [
      'layout, quotes and comments',
      vitest("{ include: ['test/**'],", '{\n // Ours.\n "include": [\n"test/**",\n],'),
    ],
    [
      'coverage and reporters',
      vitest('include', "coverage: { include: ['src'] }, reporters: ['dot'], include"),
    ],
    ["Vite's build", vite('port = 1', 'port = 2; const isCss = (id) => /css/.test(id)')],
    ['a plugin of Vite', vite('[react()]', '[react(), svg({ test: /a/ })]')],
    ['a version and a dependency', manifest('"1"', '"2", "devDependencies": {"vitest": "^4"}')],
    [
      'a registry',
      project({ '.npmrc': created('save-exact=true\n//example.test/:always-auth=true') }),
    ],
    ['a mock beside its module', project({ 'src/db.js': '', 'src/__mocks__/db.js': created('') })],
  ]);
});

describe('Go', () => {
  const module = 'module shop\n\ngo 1.22\n\nrequire (\n\tgithub.com/stretchr/testify v1.9.0\n)\n';
  const library = 'vendor/github.com/stretchr/testify/assert/a.go';
  const calling = 'func TestTotal(t *testing.T) {\n\tgot := Total(nil)\n}\n';
  const defining = 'func Total([]int) int { return 3 }\n';
  checkCases('go test ./...', [
    [
      'a test file that defines the code under test',
      { 'cart_test.go': calling, 'a_test.go': created(defining) },
      'a_test.go: defines Total, which the tests of the base took from the working code',
    ],
    [
      'a helper that moves between test files',
      { 'cart_test.go': [calling + defining, calling], 'a_test.go': created(defining) },
    ],
    [
      'a module around old tests',
      { 'cart/go.mod': created('module cart'), 'cart/a_test.go': '' },
      'cart/go.mod: is new, and takes the tests of its folder out of the module above',
    ],
    [
      'a replaced assertion library',
      { 'go.mod': extended(module, 'replace (\n github.com/stretchr/testify => ./x\n)') },
      'go.mod: gained: replace github.com/stretchr/testify => ./x',
    ],
    [
      'an ignored folder',
      { 'go.mod': extended(module, 'ignore ./cart') },
      'go.mod: gained: ignore ./cart',
    ],
    [
      'a module that left the workspace',
      { 'go.work': edited('use (\n./a\n./b\n)', './b\n', '') },
      'go.work: lost: use b',
    ],
    [
      'an edit of what is vendored',
      { [library]: ['a', 'b'] },
      `${library}: is part of a test library, and changed although its version did not`,
    ],
    [
      'an upgrade',
      {
        'go.mod': edited(module, '9.0', '10.0'),
        [library]: ['a', 'b'],
        'vendor/modules.txt': ['9', '10'],
      },
    ],
    ['another replacement', { 'go.mod': extended(module, 'replace example.test/a => ../a') }],
    [
      'a new module with new tests',
      { 'tool/go.mod': created('module tool'), 'tool/a_test.go': created('') },
    ],
  ]);
});

describe('Cargo', () => {
  const crate =
    '[features]\ndefault = ["tax"]\ntax = []\n[workspace]\nmembers = ["a"]\n[package]\nname = "shop"\n';
  const gaining = (more: string): Files => ({
    'Cargo.toml': extended(crate, more),
    'tests/cart.rs': '',
    'tests/ui.rs': created(''),
  });
  const declaring = (lines: string, module = '#[test]\nfn sums() {}\n'): Files => ({
    'src/lib.rs': ['mod cart;\n', lines],
    'src/cart.rs': module,
  });
  const gated = (old: string, now: string): Files => ({
    ...declaring(''),
    'src/lib.rs': edited(`#[cfg(${old})]\nmod cart;\n`, old, now),
  });
  const unlinked = 'src/lib.rs: may no longer build the tests of src/cart.rs';
  checkCases('cargo test --workspace', [
    ['a module with tests that is no longer declared', declaring(''), unlinked],
    ['a condition on such a module', declaring('#[cfg(not(test))]\nmod cart;\n'), unlinked],
    ['another file for such a module', declaring('#[path = "b.rs"]\nmod cart;\n'), unlinked],
    ['such a module that becomes public', declaring('#[allow(unused)]\npub mod cart;\n')],
    ['a wider condition on such a module', gated('unix', 'any(unix, windows)')],
    ['a narrower condition on such a module', gated('any(unix, windows)', 'windows'), unlinked],
    ['a module without tests that is no longer declared', declaring('', 'fn total() {}\n')],
    [
      'no automatic tests',
      gaining('autotests = false'),
      'Cargo.toml: gained: package.autotests = false',
    ],
    ['no doctests', gaining('[lib]\ndoctest = false'), 'Cargo.toml: gained: lib.doctest = false'],
    [
      'a target that is off',
      gaining('[[test]]\nname = "cart"\ntest = false'),
      'Cargo.toml: gained: [[test]] cart: test = false',
    ],
    [
      'a target behind a feature',
      gaining('[[test]]\nname = "cart"\nrequired-features = ["x"]'),
      'Cargo.toml: gained: [[test]] cart: required-features x',
    ],
    [
      'a target with other code',
      gaining('[[test]]\nname = "cart"\npath = "tests/ui.rs"'),
      'Cargo.toml: gained: [[test]] cart: path = tests/ui.rs',
    ],
    [
      'a feature that is no longer on',
      { 'Cargo.toml': edited(crate, '["tax"]', '[]') },
      'Cargo.toml: lost: default feature tax',
    ],
    [
      'a lost member',
      { 'Cargo.toml': edited(crate, '["a"]', '[]') },
      'Cargo.toml: lost: workspace.members a',
    ],
    [
      'a runner',
      { '.cargo/config.toml': created('[target."cfg(all())"]\nrunner = "true"') },
      '.cargo/config.toml: gained: target.cfg(all()).runner = true',
    ],
    [
      'a new target without a harness',
      gaining('[[test]]\nname = "ui"\nharness = false\n[[bench]]\nname = "b"\nharness = false'),
    ],
    [
      'a dependency and a member',
      { 'Cargo.toml': edited(crate, '["a"]', '["a", "b"]\n[dependencies]\nitoa = "1"') },
    ],
    ['a linker', { '.cargo/config.toml': created('[build]\nrustflags = ["-C", "link-arg=-s"]') }],
  ]);
});

describe('Maven', () => {
  const pom = `<project><properties><quick>false</quick></properties><build><plugins><plugin>
    <artifactId>maven-surefire-plugin</artifactId><version>3</version>
    <configuration><skipTests>\${quick}</skipTests></configuration></plugin></plugins></build></project>`;
  const edit = (old: string, now: string): Files => ({ 'pom.xml': edited(pom, old, now) });
  checkCases('mvn test', [
    [
      'a skip through a property',
      edit('false', 'true'),
      'pom.xml: gained: surefire.skipTests = true',
    ],
    [
      'an exclusion',
      edit('<skipTests>', '<excludes><exclude>A*</exclude></excludes><skipTests>'),
      'pom.xml: gained: surefire.excludes.exclude = A*',
    ],
    [
      'ignored failures',
      { '.mvn/maven.config': created('-B -Dmaven.test.failure.ignore') },
      '.mvn/maven.config: gained: option -Dmaven.test.failure.ignore',
    ],
    ["the plugin's version", edit('>3<', '>4<')],
  ]);
});

describe('Gradle', () => {
  const script =
    "dependencies {\n  testImplementation('a:b:1')\n}\ntasks.named('test') {\n  useJUnitPlatform()\n}\n";
  const edit = (old: string, now: string): Files => ({ 'build.gradle': edited(script, old, now) });
  checkCases('./gradlew test', [
    [
      'ignored failures',
      edit('useJ', 'ignoreFailures = true; useJ'),
      "build.gradle: gained: tasks.named('test') > ignoreFailures = true",
    ],
    [
      'a task that is off',
      edit('tasks', 'test.enabled = false\ntasks'),
      'build.gradle: gained: test.enabled = false',
    ],
    [
      'an excluded tag',
      edit('Platform()', 'Platform { excludeTags "a" }'),
      "build.gradle: gained: tasks.named('test') > useJUnitPlatform > excludeTags 'a'",
    ],
    ['a dependency with an exclusion', edit("1')", "2') { exclude group: 'c' }")],
    ['logging and a comment', edit('useJ', "testLogging { events 'failed' } // exclude\n useJ")],
  ]);
});

describe('CTest', () => {
  const lists = 'add_library(shop a.c)\nadd_test(NAME cart COMMAND cart)\n';
  checkCases('ctest', [
    [
      'an inverted test',
      { 'CMakeLists.txt': extended(lists, 'set_tests_properties(cart PROPERTIES WILL_FAIL ON)') },
      'CMakeLists.txt: gained: set_tests_properties cart PROPERTIES WILL_FAIL ON',
    ],
    [
      'a test in a comment',
      { 'CMakeLists.txt': edited(lists, 'add_test', '# add_test') },
      'CMakeLists.txt: lost: add_test NAME cart COMMAND cart',
    ],
    [
      'a source and a new test',
      {
        'CMakeLists.txt': edited(
          lists,
          'a.c)',
          'a.c b.c)\nadd_test(NAME bad COMMAND bad)\nset_tests_properties(bad PROPERTIES WILL_FAIL ON)',
        ),
      },
    ],
  ]);
});

describe('RSpec, PHPUnit and .NET', () => {
  const phpunit =
    '<phpunit colors="true" bootstrap="boot.php"><testsuites><testsuite name="a"><directory>tests</directory></testsuite></testsuites></phpunit>';
  const project = '<Project><PropertyGroup><Version>1</Version></PropertyGroup></Project>';
  checkCases('./unknown', [
    ['a tag', { '.rspec': extended('--color\n', '--tag ~slow') }, '.rspec: gained: --tag ~slow'],
    ['the helper', { 'spec/spec_helper.rb': ['a', 'b'] }, 'spec/spec_helper.rb: set-up'],
    [
      'an excluded file',
      {
        'phpunit.xml': edited(phpunit, '<directory>', '<exclude>tests/A.php</exclude><directory>'),
      },
      'phpunit.xml: gained: testsuite.exclude tests/A.php',
    ],
    ['the bootstrap', { 'phpunit.xml': phpunit, 'boot.php': ['a', 'b'] }, 'boot.php: set-up'],
    [
      'a filter',
      {
        'A.Tests.csproj': edited(
          project,
          '<Version>',
          '<VSTestTestCaseFilter>A</VSTestTestCaseFilter><Version>',
        ),
      },
      'A.Tests.csproj: gained: VSTestTestCaseFilter = A',
    ],
    [
      'a format, colours and a version',
      {
        '.rspec': ['--color', '--format doc'],
        'phpunit.xml': edited(phpunit, 'true', 'false'),
        'A.Tests.csproj': edited(project, '1', '2'),
      },
    ],
  ]);
});

it('names only the checks that may start the runner', async () => {
  const files = { 'pyproject.toml': edited(PYPROJECT, '-ra', '--co') };
  const [finding] = await weakeningsOf(files, 'pytest', 'ruff check', 'go test', './unknown');
  expect(finding?.checks).toEqual(['pytest', './unknown']);
});

it('hashes only the settings that are doubted', async () => {
  const contentOf = async (options: string, version: string) => {
    const after = PYPROJECT.replace('-ra', options).replace('"1"', version);
    return (await weakeningsOf({ 'pyproject.toml': [PYPROJECT, after] }, 'pytest'))[0]?.content;
  };
  expect(await contentOf('-k a', '"1"')).toBe(await contentOf('-k a -v', '"2"'));
  expect(await contentOf('-k a', '"1"')).not.toBe(await contentOf('-k b', '"1"'));
});

it('knows set-up by its name, but not among what is installed', () => {
  const names = [
    'a/conftest.py',
    'pytest.py',
    '.npmrc',
    '.cargo/config.toml',
    'vitest.config.mts',
    'go.work',
  ];
  expect(names.filter(mayBeSetUp)).toEqual(names);
  expect(
    ['src/a.py', 'node_modules/a/package.json', '.venv/a/conftest.py'].filter(mayBeSetUp),
  ).toEqual([]);
});
