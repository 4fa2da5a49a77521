import { posix } from 'node:path';
import type { BuildFolder } from '../build-folder.ts';
import { type Ecosystem, type Proposal, proposal } from '../ecosystem.ts';

const CONFIGURATIONS = ['phpunit.xml', 'phpunit.dist.xml', 'phpunit.xml.dist'];

interface Composer {
  require?: Record<string, string>;
  'require-dev'?: Record<string, string>;
  config?: { 'vendor-dir'?: string; 'bin-dir'?: string };
  autoload?: unknown;
  scripts?: Record<string, unknown>;
}

export const php: Ecosystem = {
  name: 'php',
  buildFiles: ['composer.json', ...CONFIGURATIONS],
  sources: /\.php$/,
  generated: ['.phpunit.result.cache', '.phpunit.cache'],
  propose(folder) {
    const composer: Composer = folder.buildFile === 'composer.json' ? JSON.parse(folder.text) : {};
    const test = phpunitOf(folder, composer);
    if (test) return [test];
    return composer.scripts?.test
      ? [proposal('test', "Composer's test script", 'composer run-script test')]
      : [];
  },
};

function phpunitOf(folder: BuildFolder, composer: Composer): Proposal | undefined {
  const configuration = CONFIGURATIONS.map((file) => folder.read(file)).find(Boolean);
  const testFolder = folder.paths
    .map((path) => /^(tests?)\/.*Test\.php$/i.exec(path)?.[1])
    .find(Boolean);
  if (!configuration && !testFolder) return undefined;

  const required = { ...composer.require, ...composer['require-dev'] };
  const name = 'pestphp/pest' in required ? 'pest' : 'phpunit';
  const vendor = composer.config?.['vendor-dir'] ?? 'vendor';
  const own = posix.join(composer.config?.['bin-dir'] ?? `${vendor}/bin`, name);
  const installed = [folder.findUp(own), `bin/${name}`, `${vendor}/bin/simple-phpunit`].find(
    (program) => program && folder.canRun(program),
  );
  const paths = configuration ? [] : [`./${testFolder}`];
  const summary = `Run the tests with ${name === 'pest' ? 'Pest' : 'PHPUnit'}`;
  const test = { name: 'test', summary, testRunner: 'phpunit' } as const;
  if (installed) return { ...test, command: [installed, ...paths] };

  // The machine's own runner finds Composer's classes only through a bootstrap file.
  const autoloader = `${vendor}/autoload.php`;
  const bootstrap = /\sbootstrap="([^"]+)"/.exec(configuration ?? '')?.[1];
  const loadsClasses = !bootstrap || /autoload/.test(bootstrap + folder.read(bootstrap));
  const needsComposer = composer.autoload !== undefined || bootstrap?.endsWith(autoloader);
  const isReady =
    folder.canRun(name) && (!needsComposer || (folder.has(autoloader) && loadsClasses));
  const options = !bootstrap && folder.has(autoloader) ? ['--bootstrap', autoloader] : [];
  if (isReady || folder.buildFile !== 'composer.json')
    return { ...test, command: [name, ...options, ...paths] };

  const isRequired = name === 'pest' || 'phpunit/phpunit' in required;
  const note = `Run composer install for ${posix.join(folder.path, 'composer.json')} first.`;
  return { ...test, command: [isRequired ? own : name, ...paths], notes: [note] };
}
