/** Claude Code's hook: it hands the event on its input to the hub. It takes a state directory and a URL. */
import { readHostToken } from '@repohub/core/hub';

const TIME_LIMIT_MS = 3000;

const [stateDirectory = '', url = ''] = process.argv.slice(2);
const { request } = await (url.startsWith('https:') ? import('node:https') : import('node:http'));
const headers = {
  authorization: `Bearer ${readHostToken(stateDirectory, 'claude')}`,
  'content-type': 'application/json',
};
const options = { method: 'POST', headers, signal: AbortSignal.timeout(TIME_LIMIT_MS) };

// With no answer it prints nothing and succeeds, so that the session goes on as without it.
const sent = request(new URL('/host/hook', url), options, (response) => {
  response.on('error', () => undefined);
  if (response.statusCode === 200) response.pipe(process.stdout);
  else response.resume();
}).on('error', () => process.stdin.resume());
process.stdin.pipe(sent);
