import path from 'node:path';
import { printable } from '@repohub/core';
import { stateFiles } from '@repohub/core/hub';
import type { Hub } from '@repohub/daemon/hub';
import { HubClient } from './hub-client.ts';
import { shellWord } from './output.ts';

/** What a person needs next. The token itself is left out, since this may end up in a log. */
export function welcomeText({ url, services }: Hub, stateDirectory: string): string {
  const projects = services.projects.registry.store.active;
  const served = projects.flatMap((row) => [
    `Serving ${row.alias}: ${printable(row.root)}`,
    ...services.projects.earlier.warningsFor(row).map(({ message }) => message),
  ]);
  const client = new HubClient({ stateDir: stateDirectory });
  const tokenFile = shellWord(path.join(stateDirectory, stateFiles.agentToken));

  return `repohub is listening at ${url}
${served.join('\n') || 'No project is registered. Add one: repohub project add PATH'}

To connect an agent, run once, with opencode, codex or claude:
  ${client.commandLine('connect opencode')}
To see the dashboard:
  ${client.commandLine('open')}

Any other MCP client takes that URL, and as its bearer token the content of ${tokenFile}
`;
}
