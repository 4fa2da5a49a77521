import { posix } from 'node:path';
import type { BuildFolder } from '../build-folder.ts';
import type { Ecosystem, Proposal } from '../ecosystem.ts';
import { leavingsOf } from '../leavings.ts';

const SETTINGS = ['settings.gradle.kts', 'settings.gradle'];
/** A project need not have a build file of its own. */
const PROJECT_FOLDER = /^(|.*?\/)(?:build\.gradle(?:\.kts)?$|src\/(?:main|test)\/)/;

export const gradle: Ecosystem = {
  name: 'gradle',
  buildFiles: [...SETTINGS, 'build.gradle.kts', 'build.gradle'],
  sources: /\.(?:java|kt|scala|groovy)$/,
  generated: [],
  async propose(folder) {
    if (isPartOfOuterBuild(folder)) return [];
    const program = wrapperOf(folder) ?? 'gradle';
    const projects = new Set([
      '',
      ...folder.paths.flatMap((path) => PROJECT_FOLDER.exec(path)?.[1] ?? []),
    ]);
    const written = ['.gradle/', ...[...projects].map((project) => `${project}build/`)];
    const leavings = await leavingsOf(folder, 'gradle assemble', written);
    const elsewhere =
      leavings.generated.length > 0 ? ['--project-cache-dir', '{builds}/cache'] : [];
    const command: Proposal['command'] = [program, 'test', ...elsewhere];
    // Gradle gives `buildSrc` its own folders, and the Kotlin plugin writes here whatever it is told.
    const generated = await folder.unignored([
      ...(folder.has('buildSrc') ? ['buildSrc/.gradle/'] : []),
      ...(folder.paths.some((path) => path.endsWith('.kt')) ? ['.kotlin/'] : []),
    ]);
    return [
      {
        name: 'test',
        summary: 'Run the tests with Gradle',
        command,
        testRunner: 'gradle',
        generated: generated.map((path) => path.slice(0, -1)),
      },
      {
        name: 'build',
        summary: 'Compile and package with Gradle',
        command: [program, 'assemble', '--console=plain'],
        ...leavings,
      },
    ];
  },
};

/** A script without its jar, which `*.jar` in a .gitignore often keeps out, cannot start. */
function wrapperOf(folder: BuildFolder): string | undefined {
  const wrapper = folder.findUp('gradlew');
  const jar = `${posix.dirname(wrapper ?? '')}/gradle/wrapper/gradle-wrapper.jar`;
  return wrapper && folder.canRun(wrapper) && folder.has(jar) ? wrapper : undefined;
}

/** The outermost build takes its projects as targets, and builds its own plugins. */
function isPartOfOuterBuild(folder: BuildFolder): boolean {
  const isBuildLogic = /(?:^|\/)(?:buildSrc|build-logic)(?:\/|$)/.test(folder.path);
  if (SETTINGS.includes(folder.buildFile) && !isBuildLogic) return false;
  return isBuildLogic || SETTINGS.some((name) => folder.findUp(name));
}
