/** Which language servers the projects could use, and which of them are installed. */
import { nameSome } from '@repohub/core';
import { Checkout } from '@repohub/core/git';
import {
  installedCommandOf,
  languageIdOf,
  programOf,
  serversOf,
} from '@repohub/search/known-servers';
import { type CheckContext, type Finding, ok } from './check.ts';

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
