/** Which language servers the projects could use, which of them are installed, and how the remotes are. */
import { nameSome } from '@repohub/core';
import { Checkout } from '@repohub/core/git';
import {
  installedCommandOf,
  languageIdOf,
  programOf,
  serversOf,
} from '@repohub/search/known-servers';
import { type CheckContext, type Finding, ok, warn } from './check.ts';

const LISTING_TIME_MS = 5000;
const MAX_PROJECTS = 50;

/** The hub works without them, so a missing one is advice and no warning. */
export async function checkLanguageServers({ settings, report }: CheckContext): Promise<Finding[]> {
  if (!settings.search || !settings.hasRunner) return [];
  const roots = report?.repos.map(({ project_path }) => project_path) ?? [process.cwd()];
  const projects: { root: string; files: string[] }[] = [];
  for (const root of roots.slice(0, MAX_PROJECTS)) {
    const listing = new Checkout(root, Date.now() + LISTING_TIME_MS).trackedFiles();
    projects.push({ root, files: (await listing.catch(() => undefined)) ?? [] });
  }
  return serversOf(settings.search.servers).flatMap((server) => {
    const using = projects.filter(({ files }) => files.some((file) => languageIdOf(server, file)));
    const commands = using.map(({ root }) => installedCommandOf(server, root));
    const lacking = using.filter((_, at) => !commands[at]).map(({ root }) => root);
    if (lacking.length > 0) {
      return ok(
        `${server.name} has none in ${nameSome(lacking)}. For exact references and compiler errors: ${server.howToInstall}`,
      );
    }
    if (using.length === 0) return [];
    return ok(
      `${server.name} has ${commands[0]?.[0]}, which starts in a trusted project, or after repohub approve ${programOf(server).id}`,
    );
  });
}

/** Only the hub asks them, since it has the credentials and the network that count. */
export function checkRemotes({ settings, report }: CheckContext): Finding[] {
  if (!report) {
    const names = settings.search?.remotes.map(({ name }) => name) ?? [];
    return names.length > 0 ? [ok(`${nameSome(names)}: not asked while no hub runs`)] : [];
  }
  return (report.remotes ?? []).map(({ name, status, status_message }) =>
    status === 'ready'
      ? ok(`${name} is ${status_message}`)
      : warn(
          `${name} cannot be searched: ${status_message}`,
          `Check its zoekt-webserver, and remotes.${name} in the profile.`,
        ),
  );
}
