import { existsSync } from 'node:fs';
import path from 'node:path';

/** Tests that lack a program are skipped, and `scripts/test-runners.ts` then says that they did not run. */
export function hasPrograms(...programs: string[]): boolean {
  const folders = process.env.PATH?.split(':') ?? [];
  return programs.every((name) => folders.some((folder) => existsSync(path.join(folder, name))));
}
