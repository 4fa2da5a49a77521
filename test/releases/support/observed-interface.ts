/** The part of the public interface that only a running hub shows: routes, and results' fields. */
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { HubProcess, PROGRAM, waitUntilRanked } from '../../support/hub-process.ts';
import type { PublicInterface, Schema } from './compare.ts';
import { readEverything } from './readings.ts';
import { makeSampleProject } from './sample-project.ts';
import { storeEverything } from './store-everything.ts';
import { callTheRest } from './tour.ts';
import { Visit } from './visit.ts';

const PRINT_ROUTES = new URL('./print-routes.mjs', import.meta.url);
/** Only the dashboard's own pages use these, and they come from the same hub. */
const PRIVATE_ROUTE = /^HEAD | \/dashboard\/(api|assets)\//;

/** It switches on the routes for a team. Nothing here signs in, so the provider is never asked. */
const ISSUER = 'https://login.example.invalid';
const PROFILE = {
  resource_uri: 'http://127.0.0.1/mcp',
  auth: { mode: 'oauth', authorization_servers: [ISSUER] },
  dashboard: {
    oidc: { issuer: ISSUER, client_id: 'dashboard', client_secret_env: 'CLIENT_SECRET' },
    people: [{ email: 'test@example.invalid', scopes: ['hub.read'] }],
  },
};

/** `scratch` is an empty folder. */
export async function observedInterface(scratch: string): Promise<PublicInterface> {
  const home = path.join(scratch, 'home');
  const profile = path.join(scratch, 'profile.yaml');
  mkdirSync(home);
  writeFileSync(profile, JSON.stringify(PROFILE));
  const hub = await HubProcess.start({
    stateDirectory: path.join(scratch, 'state'),
    command: [process.execPath, '--import', PRINT_ROUTES.href, PROGRAM],
    args: ['--enable-cache', '--profile', profile],
    env: { PATH: process.env.PATH, HOME: home, CLIENT_SECRET: 'for-this-test' },
  });
  try {
    const visit = await Visit.begin(hub, makeSampleProject(path.join(scratch, 'api')));
    const stored = await storeEverything(visit);
    await readEverything(visit, stored);
    await waitUntilRanked(visit.client);
    await callTheRest(visit, stored, home);
    return {
      inputs: await toolboxInputs(hub),
      facts: { routes: routesOf(hub), ...resultFields(visit) },
    };
  } finally {
    await hub.stop();
  }
}

async function toolboxInputs(hub: HubProcess): Promise<Record<string, Schema>> {
  const query = '?tool_surface=toolbox.v1';
  const client = await hub.connect(hub.secret('admin-token'), undefined, query);
  const { tools } = await client.listTools();
  return Object.fromEntries(tools.map(({ name, inputSchema }) => [name, inputSchema as Schema]));
}

function routesOf(hub: HubProcess): string[] {
  const routes = [...hub.stderr.matchAll(/^route (.+)$/gm)].map(([, route]) => route as string);
  return routes.filter((route) => !PRIVATE_ROUTE.test(route));
}

function resultFields({ answers }: Visit): Record<string, string[]> {
  const fields: Record<string, string[]> = {};
  for (const { source, reply } of answers) {
    const topic = `result of ${source}`;
    fields[topic] = [...(fields[topic] ?? []), ...fieldsIn(reply, '')];
  }
  return fields;
}

/** Each path with its type, as `.items[].line: number`. A null promises no type, so it is left out. */
function fieldsIn(value: unknown, place: string): string[] {
  if (value === null) return [];
  if (Array.isArray(value)) {
    return [`${place}: array`, ...value.flatMap((item) => fieldsIn(item, `${place}[]`))];
  }
  if (typeof value !== 'object') return [`${place}: ${typeof value}`];
  return Object.entries(value).flatMap(([name, part]) => fieldsIn(part, `${place}.${name}`));
}
