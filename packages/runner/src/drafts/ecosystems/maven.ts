import { posix } from 'node:path';
import type { BuildFolder } from '../build-folder.ts';
import type { Ecosystem } from '../ecosystem.ts';
import { leavingsOf } from '../leavings.ts';

export const maven: Ecosystem = {
  name: 'maven',
  buildFiles: ['pom.xml'],
  sources: /\.(?:java|kt|scala|groovy)$/,
  generated: [],
  async propose(folder) {
    // A module needs its siblings, so the outermost build takes it as a target. One below `src` is a test's data.
    if (folder.upwards.slice(1).some((above) => isPartOf(folder, above))) return [];
    const program = wrapperOf(folder) ?? 'mvn';
    const targets = modulesOf(folder, '.').map((module) => posix.join(module, 'target/'));
    const leavings = await leavingsOf(folder, 'Maven', targets);
    return [
      {
        name: 'test',
        summary: 'Run the tests with Maven',
        command: [program, 'test'],
        testRunner: 'maven',
        ...leavings,
      },
      {
        name: 'build',
        summary: 'Compile the code and its tests with Maven',
        command: [program, '--batch-mode', '--quiet', 'test-compile'],
      },
    ];
  },
};

function wrapperOf(folder: BuildFolder): string | undefined {
  const wrapper = folder.findUp('mvnw');
  const settings = `${posix.dirname(wrapper ?? '')}/.mvn/wrapper/maven-wrapper.properties`;
  return wrapper && folder.canRun(wrapper) && folder.has(settings) ? wrapper : undefined;
}

/** The folder of a POM, and those of its modules and theirs. */
function modulesOf(folder: BuildFolder, start: string): string[] {
  const modules = new Set([start]);
  for (const module of modules) {
    for (const child of childrenOf(folder, module)) if (folder.has(child)) modules.add(child);
  }
  return [...modules];
}

function childrenOf(folder: BuildFolder, module: string): string[] {
  const pom = folder.read(`${module}/pom.xml`)?.replace(/<!--[\s\S]*?-->/g, '') ?? '';
  return [...pom.matchAll(/<(?:module|subproject)>\s*([^<]+?)\s*</g)].map(([, name = '']) =>
    posix.join(module, name.replace(/\/(?:pom\.xml)?$/, '')),
  );
}

function isPartOf(folder: BuildFolder, above: string): boolean {
  const isOwnFolder = (path: string): boolean => posix.join(folder.path, path) === folder.path;
  const isBelowSources = folder.path.startsWith(posix.join(folder.path, above, 'src/'));
  return (
    (isBelowSources && folder.has(`${above}/pom.xml`)) ||
    childrenOf(folder, above).some(isOwnFolder)
  );
}
