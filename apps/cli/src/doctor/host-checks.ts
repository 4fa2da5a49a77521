/** Whether each host's set-up is as `repohub connect` would write it now, and still works. */
import { messageOf, nameSome } from '@repohub/core';
import {
  DEFAULT_HUB_URL,
  HOSTS,
  type Host,
  readHostOrigin,
  readHostToken,
} from '@repohub/core/hub';
import { type SetUpProject, setUpsOf } from '@repohub/daemon/settings';
import { changesFor, INSTALLERS } from '../connect/connect-host.ts';
import { shellWord } from '../output.ts';
import { type CheckContext, type Finding, fail, ok, warn } from './check.ts';

const HUB_TIME_MS = 5000;

export async function checkHosts(context: CheckContext): Promise<Finding[]> {
  const { client } = context;
  const setUps = HOSTS.flatMap((host) =>
    setUpsOf(client.directory, host).map((project) => checkSetUp(context, host, project)),
  );
  if (setUps.length > 0) return Promise.all(setUps);
  return [
    warn(
      'No host has been connected',
      `Run ${client.commandLine('connect opencode')}, or the same with codex or claude.`,
    ),
  ];
}

async function checkSetUp(
  { client, settings, isRunning }: CheckContext,
  host: Host,
  project: SetUpProject,
): Promise<Finding> {
  const { title, stepLeft } = INSTALLERS[host];
  const name = `${title}, ${project ? `in ${project}` : 'for this user'}`;
  const remote = readHostOrigin(client.directory, host);
  const projectFlag = project ? ` --project ${shellWord(project)}` : '';
  const urlFlag = remote ? ` --url ${remote}` : '';
  const command = client.commandLine(`connect ${host}${projectFlag}${urlFlag}`);
  const remedy = `Run ${command}; or with --remove, to forget it.`;

  const { tls, port, localPort } = settings.network;
  if (tls && !localPort && !remote) {
    return warn(
      `${name}: with tls, the hub's port for this machine changes at each start`,
      `Set local_port in the profile, restart the hub and run ${command}.`,
    );
  }
  const usual = DEFAULT_HUB_URL.replace(/:\d+/, `:${tls ? localPort : port}`);
  const localUrl = isRunning ? client.url : usual;
  const url = remote ? `${remote}/mcp` : localUrl;
  const setUp = {
    url,
    stateDirectory: client.directory,
    project: project ?? undefined,
    isRemoval: false,
  };
  try {
    const outdated = changesFor(host, setUp).map(({ file }) => file);
    if (outdated.length > 0)
      return warn(`${name}: ${nameSome(outdated)} would not be written so now, for ${url}`, remedy);
  } catch (error) {
    return fail(`${name}: ${messageOf(error)}`, 'Correct that file.');
  }

  const token = readHostToken(client.directory, host);
  if (!token || (isRunning && !remote && !(await isAccepted(token, url))))
    return fail(`${name}: its token is gone or revoked`, remedy);
  const step = stepLeft?.(setUp);
  return step ? warn(`${name}: it is not finished`, `Left to do: ${step}.`) : ok(name);
}

async function isAccepted(token: string, url: string): Promise<boolean> {
  const request = {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    signal: AbortSignal.timeout(HUB_TIME_MS),
  };
  return (await fetch(new URL('/host/plan', url), request)).ok;
}
