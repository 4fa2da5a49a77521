import { posix } from 'node:path';
import type { BuildFolder } from '../build-folder.ts';
import type { Ecosystem, Proposal } from '../ecosystem.ts';
import { leavingsOf } from '../leavings.ts';

const LISTED_PROJECT = /"([^"\n]+\.(?:cs|fs|vb)proj)"/g;
const TEST_PROJECT =
  /Microsoft\.NET\.Test\.Sdk|<IsTestProject>\s*true|"(?:xunit|NUnit|MSTest|TUnit)\b/i;
/** The first that has `--artifacts-path`. */
const ARTIFACTS_SDK = 8;

export const dotnet: Ecosystem = {
  name: 'dotnet',
  buildFiles: ['*.slnx', '*.sln', '*.csproj', '*.fsproj', '*.vbproj'],
  sources: /\.(?:cs|fs|vb)$/,
  generated: [],
  async propose(folder) {
    const projects = projectsOf(folder);
    const written = projects.flatMap((project) =>
      ['bin/Debug/', 'obj/'].map((name) => posix.join(posix.dirname(project), name)),
    );
    const leavings = await leavingsOf(folder, 'dotnet build', written);
    const file = `./${folder.buildFile}`;
    const build: Proposal = {
      name: 'build',
      summary: 'Compile with .NET',
      command: ['dotnet', 'build', file, '--nologo'],
      ...leavings,
    };
    if (!projects.some((project) => hasTests(folder, project))) return [build];

    const settings = folder.read(folder.findUp('global.json') ?? 'global.json') ?? '';
    const test = { name: 'test', summary: 'Run the tests with .NET', ...leavings };
    // That platform takes none of VSTest's options, and each framework has its own for a report.
    if (settings.includes('Microsoft.Testing.Platform')) {
      const option = isSolution(folder) ? '--solution' : '--project';
      return [{ ...test, command: ['dotnet', 'test', option, file] }, build];
    }
    const sdk = Number(/"version"\s*:\s*"(\d+)/.exec(settings)?.[1] ?? ARTIFACTS_SDK);
    const elsewhere =
      leavings.generated.length > 0 && sdk >= ARTIFACTS_SDK ? ['--artifacts-path', '{builds}'] : [];
    const notes = elsewhere.length > 0 ? [] : leavings.notes;
    return [
      { ...test, command: ['dotnet', 'test', file, ...elsewhere], testRunner: 'dotnet', notes },
      build,
    ];
  },
  covers: (outer, inner) =>
    projectsOf(outer).includes(posix.join(outer.pathTo(inner), inner.buildFile)),
};

function isSolution({ buildFile }: BuildFolder): boolean {
  return /\.slnx?$/.test(buildFile);
}

function projectsOf(folder: BuildFolder): string[] {
  if (!isSolution(folder)) return [folder.buildFile];
  return [...folder.text.matchAll(LISTED_PROJECT)].map(([, file = '']) =>
    posix.normalize(file.replaceAll('\\', '/')),
  );
}

/** Shared settings often give every project whose name says so a test framework. */
function hasTests(folder: BuildFolder, project: string): boolean {
  return TEST_PROJECT.test(folder.read(project) ?? '') || /Tests?\.\w+$/.test(project);
}
