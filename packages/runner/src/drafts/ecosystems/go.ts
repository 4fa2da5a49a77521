import { posix } from 'node:path';
import { goWorkspaceMembers } from '../../test-runners/go.ts';
import type { BuildFolder } from '../build-folder.ts';
import { type Ecosystem, proposal } from '../ecosystem.ts';

export const go: Ecosystem = {
  name: 'go',
  buildFiles: ['go.work', 'go.mod'],
  sources: /\.go$/,
  generated: [],
  propose(folder) {
    const isWorkspace = folder.buildFile === 'go.work';
    const modules = isWorkspace ? goWorkspaceMembers(folder.text) : ['.'];
    const packages = modules.map((module) => `./${posix.join(module, '...')}`);
    const generated = isWorkspace ? ['go.work.sum'] : [];
    return [
      proposal('test', 'Run the Go tests', 'go test', { testRunner: 'go', generated }),
      { name: 'lint', summary: 'Check the Go code with vet', command: ['go', 'vet', ...packages] },
      // A lone main package would otherwise leave its program in the worktree.
      {
        name: 'build',
        summary: 'Compile the Go packages',
        command: ['go', 'build', '-o', '/dev/null', ...packages],
      },
    ];
  },
  covers: (outer: BuildFolder, inner: BuildFolder) =>
    outer.buildFile === 'go.work' && goWorkspaceMembers(outer.text).includes(outer.pathTo(inner)),
};
