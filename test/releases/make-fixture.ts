/** Makes this release's folder in stored/. It never replaces one. */
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { VERSION } from '../../apps/daemon/src/version.ts';
import { HubProcess } from '../support/hub-process.ts';
import { SHARED_REF } from '../support/teammates.ts';
import { type Contents, FIXTURES, fixtureFiles, IDENTITY_FOLDER } from './support/fixture.ts';
import { readEverything, readTeamwork } from './support/readings.ts';
import { git, makeSampleProject } from './support/sample-project.ts';
import { storeEverything } from './support/store-everything.ts';
import { REMOTES, storeTeamwork } from './support/store-teamwork.ts';
import { Visit } from './support/visit.ts';

/** The hub stores these paths, so they say nothing of whoever makes the fixture. */
const SCRATCH = '/tmp/repohub-release';
const ENVIRONMENT = { HOME: path.join(SCRATCH, 'home'), PATH: '/usr/local/bin:/usr/bin:/bin' };
const project = path.join(SCRATCH, 'api');
const stateDirectory = path.join(SCRATCH, 'state');
const origin = path.join(SCRATCH, 'origin');
const profile = path.join(SCRATCH, 'profile.yaml');
const staging = path.join(SCRATCH, 'fixture');

async function fillHub(hub: HubProcess): Promise<Contents> {
  const visit = await Visit.begin(hub, project);
  const stored = await storeEverything(visit);
  const teamwork = await storeTeamwork(visit, origin);
  const { archive_name } = await visit.tool('memory_backup', { destination: ENVIRONMENT.HOME });
  cpSync(path.join(ENVIRONMENT.HOME, archive_name), path.join(staging, fixtureFiles.archive));
  const readings = [
    ...(await readEverything(visit, stored)),
    ...(await readTeamwork(visit, teamwork)),
  ];
  const usage = await visit.post('/admin/usage');
  const audit = JSON.parse((await hub.run(['audit', '--json', '--limit', '1000'])).stdout);
  return { madeAt: new Date().toISOString(), ...stored, teamwork, readings, usage, audit };
}

async function stageFixture(): Promise<void> {
  makeSampleProject(project);
  writeFileSync(profile, JSON.stringify({ remotes: REMOTES }));
  const hub = await HubProcess.start({
    stateDirectory,
    args: ['--enable-cache', '--profile', profile],
    env: ENVIRONMENT,
  });
  const contents = await fillHub(hub).finally(() => hub.stop());
  writeFileSync(
    path.join(staging, fixtureFiles.contents),
    `${JSON.stringify(contents, null, 1)}\n`,
  );

  // These are no promise: any release may make them again.
  for (const name of ['index', 'reserve'])
    rmSync(path.join(stateDirectory, name), { recursive: true, force: true });
  cpSync(stateDirectory, path.join(staging, fixtureFiles.state), { recursive: true });
  const identity = path.join(project, IDENTITY_FOLDER);
  cpSync(identity, path.join(staging, fixtureFiles.identity), { recursive: true });
  git(project, 'bundle', 'create', path.join(staging, fixtureFiles.repository), 'main');
  git(origin, 'bundle', 'create', path.join(staging, fixtureFiles.synced), SHARED_REF);
}

const target = path.join(FIXTURES, VERSION);
if (existsSync(target)) throw new Error(`${target} exists. Raise the version in package.json.`);

// This fails if the folder is there, so that nobody else's is removed below.
mkdirSync(SCRATCH);
try {
  for (const folder of [ENVIRONMENT.HOME, staging]) mkdirSync(folder);
  await stageFixture();
  cpSync(staging, target, { recursive: true });
} finally {
  rmSync(SCRATCH, { recursive: true });
}
console.log(`Wrote ${target}`);
