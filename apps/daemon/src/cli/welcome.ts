import path from 'node:path';
import { printable } from '@repohub/core';
import { stateFiles } from '@repohub/core/hub';
import type { Hub } from '../hub.ts';
import { shellWord } from './output.ts';

/** What a person needs next. The token itself is left out, since this may end up in a log. */
export function welcomeText({ url, services }: Hub, stateDirectory: string): string {
  const projects = services.projects.registry.store.active;
  const served = projects.map((row) => `Serving ${row.alias}: ${printable(row.root)}`);
  const headers = { Authorization: 'Bearer {env:REPOHUB_TOKEN}' };
  const openCode = { mcp: { repohub: { type: 'remote', url, oauth: false, headers } } };
  const tokenFile = shellWord(path.join(stateDirectory, stateFiles.agentToken));

  return `repohub is listening at ${url}
${served.join('\n') || 'No project is registered. Add one: repohub project add PATH'}

In the shell that starts your agent:
  export REPOHUB_TOKEN="$(cat ${tokenFile})"

OpenCode, in opencode.json:
  ${JSON.stringify(openCode)}

Codex, in ~/.codex/config.toml:
  [mcp_servers.repohub]
  url = "${url}"
  bearer_token_env_var = "REPOHUB_TOKEN"
`;
}
