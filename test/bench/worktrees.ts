/** Measures the memory of a repository's first worktree, and of each further one. See docs/benchmarks.md. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { Code } from '../support/code.ts';
import { HubProcess } from '../support/hub-process.ts';
import { copyEveryTenthFile } from './corpus.ts';
import { describeMachine, printTable, residentMemory } from './measure.ts';

const FURTHER = 4;
const EDITED_FILES = 20;
/** Longer than the building threads stay when they have no work. */
const REST_MS = 20_000;

process.chdir(process.env.INIT_CWD ?? '.');
const command = new Command('npm run bench:worktrees --')
  .argument('<corpus>', 'a tree of which every tenth file is indexed')
  .parse();
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const root = path.join(scratch, 'main');

function git(...words: string[]): void {
  const author = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.test'];
  execFileSync('git', [...author, ...words], { cwd: root, stdio: 'ignore' });
}

const hub = await HubProcess.start({ stateDirectory: path.join(scratch, 'state') });
try {
  const sources = copyEveryTenthFile(path.resolve(command.args[0] ?? ''), root).filter((file) =>
    file.endsWith('.c'),
  );
  git('init');
  git('add', '--force', '.');
  git('commit', '--message', 'Start');
  const client = await hub.connect();
  const memoryWith = async (folders: string[]): Promise<number> => {
    for (const folder of folders) {
      const code = new Code(client, folder);
      await code.ready();
      await code.search('allocate a buffer for the device');
    }
    await sleep(REST_MS);
    return residentMemory(hub.pid).now;
  };

  // An empty project starts the threads that every project shares.
  const empty = await memoryWith([await hub.add(mkdtempSync(path.join(scratch, 'empty')))]);
  const first = (await memoryWith([await hub.add(root)])) - empty;
  const folders = Array.from({ length: FURTHER }, (_, at) => path.join(scratch, `linked${at}`));
  for (const [at, folder] of folders.entries()) {
    git('worktree', 'add', folder);
    for (const file of sources.slice(at * EDITED_FILES, (at + 1) * EDITED_FILES))
      appendFileSync(path.join(folder, file), '/* edited */\n');
  }
  const further = ((await memoryWith(folders)) - empty - first) / FURTHER;
  console.log(`${describeMachine()}\n`);
  printTable([
    ['The first worktree, MB', 'Each further one, MB', 'Ratio'],
    [first, further, further / first],
  ]);
} finally {
  await hub.stop();
  rmSync(scratch, { recursive: true, force: true });
}
