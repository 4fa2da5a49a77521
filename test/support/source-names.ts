import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));

/** The product's source files, from the repository's top. */
function sourceFiles(): string[] {
  const below = (folder: string, recursive = false): string[] =>
    readdirSync(path.join(REPOSITORY, folder), { recursive }).map((name) => `${folder}/${name}`);
  return [...below('apps'), ...below('packages')]
    .flatMap((folder) => below(`${folder}/src`, true))
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file));
}

/** What a pattern's groups capture in the source, each once. */
export function namesInSource(pattern: RegExp, folder = ''): string[] {
  const names = sourceFiles()
    .filter((file) => file.startsWith(folder))
    .flatMap((file) => [...readFileSync(path.join(REPOSITORY, file), 'utf8').matchAll(pattern)])
    .flatMap(([, ...groups]) => groups.filter(Boolean));
  return [...new Set(names)].sort();
}

/** The codes that the OpenCode plugin gives by itself. */
export function pluginCodes(): string[] {
  return namesInSource(
    /\brefusal\(\s*'(\w+)'|\bRefusal\(\s*[`']([A-Z_]+):/g,
    'apps/opencode-plugin',
  );
}
