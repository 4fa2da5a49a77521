/** The state directory and what is kept in it. */
import { X509Certificate } from 'node:crypto';
import { accessSync, constants, existsSync, readdirSync, statfsSync, statSync } from 'node:fs';
import path from 'node:path';
import { messageOf, nameSome } from '@repohub/core';
import { damageIn } from '@repohub/core/database';
import { statIfPresent } from '@repohub/core/files';
import { stateFiles } from '@repohub/core/hub';
import { DAY_MS } from '@repohub/daemon/client';
import { readCertificate, resolveAccess } from '@repohub/daemon/settings';
import { loadStaticTable } from '@repohub/search/static-table';
import { packaged } from '../connect/set-up.ts';
import { shellWord } from '../output.ts';
import { type CheckContext, type Finding, fail, ok, warn, warningIn } from './check.ts';

const LEAST_FREE_BYTES = 200e6;
const FULL_BELOW_BYTES = 1e6;
const CERTIFICATE_NOTICE_MS = 14 * DAY_MS;

export function checkState({ settings: { stateDirectory: directory } }: CheckContext): Finding {
  if (!existsSync(directory)) return ok(`${directory} is made at the first start`);
  try {
    accessSync(directory, constants.R_OK | constants.W_OK | constants.X_OK);
    if (statSync(directory).uid !== process.getuid?.())
      throw new Error('it belongs to another user');
    const open = ['.', ...readdirSync(directory)].filter(
      (name) => (statIfPresent(path.join(directory, name))?.mode ?? 0) & 0o077,
    );
    if (open.length > 0)
      return fail(
        `Other users have access to ${nameSome(open.map((name) => path.join(directory, name)))}`,
        `Run chmod -R go-rwx ${shellWord(directory)}, and revoke tokens that they may have read.`,
      );
  } catch (error) {
    return fail(
      `${directory} cannot be used: ${messageOf(error)}`,
      'Make it a folder of your own, or pass another --state-dir.',
    );
  }
  const { bavail, bsize } = statfsSync(directory);
  const makeRoom = 'Make room. Its index/ can be deleted while the hub is stopped.';
  if (bavail * bsize < FULL_BELOW_BYTES)
    return fail(`The disk of ${directory} is full, so the hub can store nothing`, makeRoom);
  if (bavail * bsize < LEAST_FREE_BYTES)
    return warn(`${directory} has under 200 MB free`, makeRoom);
  return ok(`${directory} is private`);
}

export function checkDatabase({ settings, client }: CheckContext): Finding {
  const file = path.join(settings.stateDirectory, stateFiles.database);
  if (!existsSync(file)) return ok('There is none yet');
  const damage = damageIn(file, packaged('migrations'));
  if (!damage) return ok("It passes SQLite's integrity check");
  return fail(
    damage,
    `Upgrade repohub if it is too old. Else stop the hub and move the file away; ${client.commandLine('memory restore')} and plan recover bring back records and plans.`,
  );
}

/** Only a running hub knows its projects. */
export function checkProjects({ report }: CheckContext): Finding[] {
  const remedy = 'Do what that says, or run repohub project remove.';
  const broken = (report?.repos ?? []).flatMap(({ alias, error_message }) =>
    error_message ? [fail(`${alias} cannot be served. ${error_message}`, remedy)] : [],
  );
  const left = warningIn(report, 'earlier_checkout');
  return left ? [...broken, warn(left, 'Run that, unless you do not want them.')] : broken;
}

export function checkModel({ settings: { search }, report }: CheckContext): Finding {
  const remedy =
    'Let the hub reach the model, give --embeddings a folder that has one, or pass --embeddings off.';
  const problem = warningIn(report, 'embeddings_unavailable');
  if (problem) return warn(problem, remedy);
  const project = report?.repos.find(({ status }) => status !== 'error');
  if (report && !project) return ok('The hub loads none until it serves a project');
  if (project?.dimensions) return ok(`${project.model} is loaded`);

  const source = project?.layers.vectors === 'off' ? undefined : search?.embeddings;
  if (!source) return ok('Embeddings are switched off, so search ranks by words');
  if (source.kind === 'remote')
    return warn(
      `${source.name} is a service's, and has not been asked`,
      'Run doctor again while the hub is running with a project.',
    );
  if (source.kind === 'hub' && !existsSync(source.folder))
    return warn(
      `${source.name} has not been fetched yet; the hub does that when it first indexes`,
      remedy,
    );
  try {
    loadStaticTable(source.folder);
    return ok(`${source.name} is in ${source.folder}`);
  } catch (error) {
    return warn(`${source.name} cannot be loaded: ${messageOf(error)}`, remedy);
  }
}

export function checkCertificate({ settings }: CheckContext): Finding | [] {
  const { tls } = settings.network;
  if (!tls) return [];
  const endsAt = new Date(new X509Certificate(readCertificate(tls).cert).validTo);
  const detail = `It is valid until ${endsAt.toISOString()}`;
  const leftMs = endsAt.getTime() - Date.now();
  if (leftMs > CERTIFICATE_NOTICE_MS) return ok(detail);
  return (leftMs > 0 ? warn : fail)(
    detail,
    'Renew it. The hub takes the new files without a restart.',
  );
}

/**
 * Throws any mistake that would stop the hub from starting. Aliases are checked only if a hub is
 * running.
 */
export function checkProfile({ profile, profileFile, report }: CheckContext): Finding | [] {
  if (!profileFile) return [];
  const { oauth, dashboard } = resolveAccess(profile);
  const allowances = [...(oauth?.subjects?.values() ?? []), ...(dashboard?.signIn?.people ?? [])];
  const named = new Set(allowances.flatMap(({ projects = [] }) => projects));
  const unknown = [...named].filter((name) => report?.repos.every(({ alias }) => alias !== name));
  if (unknown.length === 0) return ok('It is valid, and its secrets can be read');
  return warn(
    `It limits someone to ${nameSome(unknown)}, which no project has as its alias`,
    'Correct the name, or add that project.',
  );
}
