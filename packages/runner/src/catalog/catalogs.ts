import path from 'node:path';
import { HubError, isInside, plural, preview, printable, resolveLinks } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { suggestOrList } from '@repohub/core/schemas';
import { FSWatcher } from 'chokidar';
import { LRUCache } from 'lru-cache';
import type { RunnerProject } from '../settings.ts';
import { Catalog, type CatalogContents } from './catalog.ts';
import { type Entry, isRunnable, type RunnableEntry } from './manifest.ts';
import { NO_CATALOG } from './missing-catalog.ts';

const MAX_OPEN_CATALOGS = 64;
const QUIET_MS = 100;
const REFRESH_TIME_MS = 30_000;
const WATCHED_DEPTH = 4;

interface Watched {
  catalog: Catalog;
  /** The folders being watched, joined. */
  folders: string;
  watcher: FSWatcher;
}

/** The catalogs in use. Watching parses an edit before it is asked about; no answer waits for it. */
export class Catalogs {
  private readonly open = new LRUCache<string, Watched>({
    max: MAX_OPEN_CATALOGS,
    dispose: ({ watcher }) => void watcher.close(),
  });

  of(project: RunnerProject): Catalog {
    const folders = watchableFolders(project);
    const known = this.open.get(project.id);
    if (known?.folders === folders.join('\0')) return known.catalog;

    const catalog = known?.catalog ?? new Catalog();
    const watcher = watch(folders, () => catalog.read(project, Date.now() + REFRESH_TIME_MS));
    this.open.set(project.id, { catalog, folders: folders.join('\0'), watcher });
    return catalog;
  }

  close(): void {
    this.open.clear();
  }
}

function watchableFolders({ root, catalogRoots }: RunnerProject): string[] {
  return catalogRoots.flatMap((given) => {
    const folder = resolveLinks(path.resolve(root, given));
    const isAllowed = path.isAbsolute(given) || isInside(root, folder);
    return isAllowed && statIfPresent(folder)?.isDirectory() ? [folder] : [];
  });
}

function watch(folders: string[], refresh: () => Promise<unknown>): FSWatcher {
  let timer: NodeJS.Timeout | undefined;
  const isTooDeep = (file: string): boolean =>
    folders.every(
      (folder) => file.split('/').length - folder.split('/').length > WATCHED_DEPTH + 1,
    );
  const watcher = new FSWatcher({
    ignoreInitial: true,
    followSymlinks: false,
    // The option `depth` would cost macOS its one recursive watch.
    ignored: (file, stats) =>
      stats?.isFile() ? !/\.(?:ya?ml|json|md)$/i.test(file) : isTooDeep(file),
  });
  watcher.on('all', () => {
    clearTimeout(timer);
    // The next query meets the same failure, and has a caller to tell.
    timer = setTimeout(() => refresh().catch(() => undefined), QUIET_MS);
  });
  watcher.on('error', () => undefined);
  return watcher.add(folders);
}

/** By its id, or by an alias that only one entry has. */
export function requireEntry({ entries, issues }: CatalogContents, id: string): Entry {
  const aliased = (): Entry[] =>
    [...entries.values()].filter((entry) => entry.manifest.aliases?.includes(id));
  const [entry, other] = entries.has(id) ? [entries.get(id)] : aliased();
  if (entry && !other) return entry;

  const advice = entries.size > 0 ? [suggestOrList(id, [...entries.keys()])] : [];
  const issue = issues.find(({ file }) => file.includes(id)) ?? issues[0];
  if (issue) {
    const place = [printable(issue.file), issue.line].filter(Boolean).join(':');
    advice.push(`${place} cannot be used: ${preview(issue.message, 300)}`);
    advice.push(`catalog_query with mode audit shows ${plural(issues.length, 'issue')}.`);
  } else if (entries.size === 0) {
    advice.push(NO_CATALOG);
  }
  throw new HubError(
    'capability_not_found',
    `The catalog has no entry ${JSON.stringify(id)}. ${advice.join(' ')}`,
    issues.length > 0 ? { catalog_issue_count: issues.length } : undefined,
  );
}

export function requireRunnable(contents: CatalogContents, id: string): RunnableEntry {
  const entry = requireEntry(contents, id);
  if (isRunnable(entry)) return entry;
  const lack = entry.manifest.execution
    ? 'execution.trusted_for_run: true'
    : 'an execution section';
  const message = `${entry.manifest.id} cannot be run: ${entry.file} lacks ${lack}.`;
  throw new HubError('capability_not_executable', message);
}
