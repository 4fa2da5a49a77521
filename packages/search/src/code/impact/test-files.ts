import type { Project } from '@repohub/core';
import type { CodeFiles } from '../parsing/code-file.ts';
import { testLinesOf } from '../references/describer.ts';

/** Those of the files that hold tests. A helper among tests is nothing to run. */
export async function testFilesAmong(
  files: CodeFiles,
  { paths }: { project: Project; paths: string[] },
): Promise<string[]> {
  const found: string[] = [];
  for (const file of paths.flatMap((path) => files.recall(path) ?? []))
    if ((await testLinesOf(files, file)).length > 0) found.push(file.path);
  return found;
}
