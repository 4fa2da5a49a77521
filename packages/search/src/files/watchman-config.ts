/** What a Watchman's configuration keeps it from reporting. */
import path from 'node:path';
import { isInside, resolveLinks } from '@repohub/core';
import { readIfPresent } from '@repohub/core/files';

/** Watchman enters these only one level deep, unless `ignore_vcs` names others. */
const USUAL_VCS_FOLDERS = ['.git', '.hg', '.svn', '.jj'];

/** Any other key might lose events, as `fsevents_try_resync` can. */
const HARMLESS_KEYS: ReadonlySet<string> = new Set([
  'settle',
  'fsevents_latency',
  'gc_age_seconds',
  'gc_interval_seconds',
  'idle_reap_age_seconds',
  'hint_num_dirs',
  'hint_num_files_per_dir',
]);

/** Gives the test for a folder in which a change may go unreported. It throws if any may. */
export function blindSpotsOf(
  root: string,
  config: Record<string, unknown>,
): (folder: string) => boolean {
  const global = readGlobalConfig();
  const {
    ignore_dirs = global.ignore_dirs ?? [],
    ignore_vcs = global.ignore_vcs ?? USUAL_VCS_FOLDERS,
    ...others
  } = config;
  const unknown = Object.keys(others).find((key) => !HARMLESS_KEYS.has(key));
  if (unknown !== undefined) throw new Error(`${unknown} in .watchmanconfig might hide edits`);
  if (!isNameList(ignore_dirs) || !isNameList(ignore_vcs))
    throw new Error('what it is told to ignore is not a list of names');
  const placesOf = (names: string[]): string[] =>
    names
      .map((name) => path.resolve(root, `./${name}`))
      .flatMap((place) => [place, resolveLinks(place)].map(folded));
  const ignored = placesOf(ignore_dirs);
  const unseen = [...ignored, ...placesOf(ignore_vcs)];
  // An ignored name may be a file's, and its coming and going is not reported either.
  const parents = new Set(ignored.map((place) => path.dirname(place)));
  return (given) => {
    const folder = folded(given);
    return parents.has(folder) || unseen.some((place) => isInside(place, folder));
  };
}

/** Watchman takes what to ignore from here too, although its manual denies it, and does not show that. */
function readGlobalConfig(): Record<string, unknown> {
  const file = process.env.WATCHMAN_CONFIG_FILE || '/etc/watchman.json';
  return JSON.parse(readIfPresent(file) || readIfPresent(`${file}.default`) || '{}');
}

/** A Mac's disk takes several spellings for one name. */
function folded(file: string): string {
  return file.normalize().toLowerCase();
}

function isNameList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((name) => typeof name === 'string');
}
