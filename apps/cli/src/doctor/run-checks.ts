import path from 'node:path';
import { messageOf, untilDeadline } from '@repohub/core';
import { readTextIfPresent, stateFiles } from '@repohub/core/hub';
import { loadProfile } from '@repohub/daemon/profile';
import { resolveSettings } from '@repohub/daemon/settings';
import type { ProjectsReport } from '@repohub/search/tools';
import { HubClient } from '../hub-client.ts';
import type { ServeOptions } from '../serve/run-hub.ts';
import { type CheckContext, type Finding, fail } from './check.ts';
import { checkHosts } from './host-checks.ts';
import * as machine from './machine-checks.ts';
import { checkLanguageServers, checkRemotes } from './server-checks.ts';
import * as state from './state-checks.ts';
import { checkSync } from './sync-checks.ts';

const HUB_TIME_MS = 5000;

type Examination = (context: CheckContext) => Finding | Finding[] | Promise<Finding | Finding[]>;

/** A check that does not apply finds nothing. */
const CHECKS: Record<string, Examination> = {
  node: machine.checkNode,
  git: machine.checkGit,
  ripgrep: machine.checkRipgrep,
  watches: machine.checkWatches,
  state: state.checkState,
  database: state.checkDatabase,
  profile: state.checkProfile,
  port: machine.checkPort,
  version: machine.checkVersion,
  certificate: state.checkCertificate,
  projects: state.checkProjects,
  sync: checkSync,
  consent: machine.checkConsent,
  model: state.checkModel,
  servers: checkLanguageServers,
  remotes: checkRemotes,
  hosts: checkHosts,
};

export type NamedFinding = { check: string } & Finding;

export async function runChecks(options: ServeOptions): Promise<NamedFinding[]> {
  const profile = options.profile ? loadProfile(options.profile) : {};
  const { stateDirectory, network } = resolveSettings(options, profile);
  const isPortFixed = (options.port !== undefined || profile.listen) && network.port !== 0;
  const port = isPortFixed ? network.port : (lastPortIn(stateDirectory) ?? network.port);
  const settings = resolveSettings({ ...options, port }, profile);
  const client = new HubClient({ stateDir: settings.stateDirectory });
  const inTime = <Value>(work: Promise<Value>): Promise<Value | undefined> =>
    untilDeadline(work, Date.now() + HUB_TIME_MS).catch(() => undefined);
  const isRunning = (await inTime(client.isRunning())) === true;
  const status = isRunning
    ? await inTime(client.ask<ProjectsReport>('status', { kind: 'projects' }))
    : undefined;
  const report = status?.reply;
  const context = { settings, client, isRunning, report, profile, profileFile: options.profile };

  const findings: NamedFinding[] = [];
  for (const [check, run] of Object.entries(CHECKS)) {
    try {
      findings.push(...[await run(context)].flat().map((finding) => ({ check, ...finding })));
    } catch (error) {
      findings.push({ check, ...fail(messageOf(error), 'Correct that, and run doctor again.') });
    }
  }
  return findings;
}

function lastPortIn(stateDirectory: string): number | undefined {
  try {
    return Number(readTextIfPresent(path.join(stateDirectory, stateFiles.lastPort))) || undefined;
  } catch {
    // The check of the state directory says why it cannot be read.
    return undefined;
  }
}
