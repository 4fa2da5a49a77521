import { shellWord } from '../output.ts';
import { BEHIND_NOTICE, isBehind } from '../sync/ask-remote.ts';
import { type CheckContext, type Finding, warn } from './check.ts';

const MAX_PROJECTS = 10;

export async function checkSync({ report, client }: CheckContext): Promise<Finding[]> {
  const roots = report?.repos.slice(0, MAX_PROJECTS).map(({ project_path }) => project_path) ?? [];
  const answers = await Promise.all(roots.map(isBehind));
  return roots
    .filter((_, at) => answers[at])
    .map((root) =>
      warn(
        `${root}: ${BEHIND_NOTICE}`,
        `Run ${client.commandLine(`sync --fetch-only --project ${shellWord(root)}`)}`,
      ),
    );
}
