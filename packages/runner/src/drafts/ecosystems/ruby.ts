import { posix } from 'node:path';
import type { BuildFolder } from '../build-folder.ts';
import { type Ecosystem, type Proposal, proposal } from '../ecosystem.ts';
import { leavingsOf, missingLock } from '../leavings.ts';

type Command = Proposal['command'];

const SPEC_FILE = /^spec\/.*_spec\.rb$/;
const TEST_FILE = /^(?:tests?|spec)\/(?:.*\/)?(?:(?:test|spec|tc)_[^/]*|[^/]*_(?:test|spec))\.rb$/;
const TEST_TASK = /\bTestTask\.(?:new|create)\b[ (]*(?::|["'])?((?<=[:"'])\w+)?/g;
const HAS_TEST_TASK = /^\s*task[ (]+[:"']?test\b|\bHoe\.spec\b/m;
const LOAD_TESTS =
  "Dir['test/**/{test_*,*_test}.rb'].each { |file| require File.expand_path(file) }";

export const ruby: Ecosystem = {
  name: 'ruby',
  buildFiles: ['Gemfile', 'Rakefile', 'rakefile', 'Rakefile.rb', '.rspec', '*.gemspec'],
  sources: /\.rb$/,
  generated: [],
  async propose(folder) {
    const gemFiles = [
      'Gemfile',
      'Gemfile.lock',
      ...folder.paths.filter((path) => /^[^/]+\.gemspec$/.test(path)),
    ];
    const gems = gemFiles.map((file) => folder.read(file) ?? '').join('\n');
    const names = (gem: string): boolean => new RegExp(`["'< ]${gem}\\b`).test(gems);
    const lock = folder.has('Gemfile')
      ? [await missingLock(folder, 'Bundler', 'Gemfile.lock')]
      : [];
    const coverage = await leavingsOf(folder, 'SimpleCov', names('simplecov') ? ['coverage/'] : []);
    const leavings = [...lock, coverage];
    const hasRubocop = folder.has('.rubocop.yml') && names('rubocop');
    const lint = hasRubocop
      ? [proposal('lint', 'Check the Ruby code with RuboCop', 'rubocop')]
      : [];

    return [...testsOf(folder, names('rspec')), ...lint].map((one) => {
      const { command, notes = [] } = throughBundler(folder, one.command, names);
      return {
        ...one,
        command,
        generated: leavings.flatMap(({ generated }) => generated),
        notes: [...notes, ...leavings.flatMap((left) => left.notes)],
      };
    });
  },
};

function throughBundler(
  folder: BuildFolder,
  command: Command,
  names: (gem: string) => boolean,
): Pick<Proposal, 'command' | 'notes'> {
  const [program] = command;
  // Bundler starts no gem's program unless the bundle has that gem.
  if (!folder.has('Gemfile') || (program !== 'ruby' && !names(program))) return { command };
  const isInstalled = folder.has('Gemfile.lock') && folder.canRun('bundle');
  if (isInstalled || !folder.canRun(program)) return { command: ['bundle', 'exec', ...command] };
  const note = `No bundle is installed for ${posix.join(folder.path, 'Gemfile')}, so the drafts use the machine's own gems. For the bundle's, run bundle install and draft again.`;
  return { command, notes: [note] };
}

function testsOf(folder: BuildFolder, namesRspec: boolean): Proposal[] {
  const specs = folder.paths.filter((path) => SPEC_FILE.test(path));
  // Minitest has specs too.
  const helpers = ['spec/spec_helper.rb', ...specs.slice(0, 1)].map((file) => folder.read(file));
  const usesRspec =
    specs.length > 0 && (namesRspec || folder.has('.rspec') || !/minitest/i.test(helpers.join()));
  const tests = folder.paths.filter(
    (path) => TEST_FILE.test(path) && !(usesRspec && path.startsWith('spec/')),
  );
  const command = testCommandOf(folder, tests);
  const proposals: Proposal[] = [];
  if (usesRspec)
    proposals.push({
      name: 'test',
      summary: 'Run the specs with RSpec',
      command: ['rspec'],
      testRunner: 'rspec',
    });
  if (command && (tests.length > 0 || !usesRspec)) {
    const isTestUnit = tests
      .slice(0, 5)
      .some((file) => /Test::Unit|test[/-]unit/.test(folder.read(file) ?? ''));
    const testRunner = tests.length === 0 ? undefined : isTestUnit ? 'test-unit' : 'minitest';
    proposals.push({ name: 'test', summary: 'Run the Ruby tests', command, testRunner });
  }
  return proposals;
}

function testCommandOf(folder: BuildFolder, tests: string[]): Command | undefined {
  const hasTestFolder = tests.some((path) => path.startsWith('test/'));
  if (hasTestFolder && folder.canRun('bin/rails')) return ['bin/rails', 'test'];
  const rakefile = ['Rakefile', 'rakefile', 'Rakefile.rb']
    .map((file) => folder.read(file) ?? '')
    .join('\n');
  const tasks = [...rakefile.matchAll(TEST_TASK)].map(([, name = 'test']) => name);
  const task = HAS_TEST_TASK.test(rakefile) || tasks.includes('test') ? 'test' : tasks[0];
  if (task) return ['rake', task];
  return hasTestFolder ? ['ruby', '-Ilib', '-Itest', '-e', LOAD_TESTS] : undefined;
}
