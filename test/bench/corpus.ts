import { execFileSync } from 'node:child_process';
import { copyFileSync, cpSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';

/** Gives the paths that it copied. */
export function copyEveryTenthFile(from: string, to: string): string[] {
  const source = path.resolve(process.env.INIT_CWD ?? '.', from);
  const listing = execFileSync(rgPath, ['--files', '--sort=path', '--null'], {
    cwd: source,
    maxBuffer: 2 ** 30,
  });
  const files = listing
    .toString()
    .split('\0')
    .slice(0, -1)
    .filter((_, index) => index % 10 === 0);
  for (const file of files) {
    mkdirSync(path.dirname(path.join(to, file)), { recursive: true });
    copyFileSync(path.join(source, file), path.join(to, file));
  }
  return files;
}

/** Registering a folder writes its identity into it, so a benchmark works on a copy. */
export function copyWithoutHistory(from: string, to: string): void {
  cpSync(from, to, { recursive: true, filter: (source) => path.basename(source) !== '.git' });
}

/** Makes the folder a Git repository with one commit. */
export function commitAll(root: string): void {
  const settings = ['user.name=bench', 'user.email=bench@example.invalid', 'gc.auto=0'];
  const options = settings.flatMap((setting) => ['-c', setting]);
  for (const args of [['init'], ['add', '--all'], ['commit', '--quiet', '--message=start']]) {
    execFileSync('git', [...options, ...args], { cwd: root, stdio: 'ignore' });
  }
}
