/** Asks Git which files differ from a base, and a code thread which symbols do. */

import { HubError } from '@repohub/core';
import { type Blob, Checkout, Commits, type Difference } from '@repohub/core/git';
import { LRUCache } from 'lru-cache';
import { gitThroughHub } from '../../files/git-through-hub.ts';
import { mayHaveSymbols } from '../languages/languages.ts';
import type { QueryContext } from '../navigation/mentions.ts';
import { sourceFirst } from '../navigation/mentions.ts';
import { MAX_RANKED_BYTES } from '../symbols/source-text.ts';
import type { ChangeJob, FileChange } from './changed-symbols.ts';

const MAX_COMPARED_FILES = 100;
/** A project may have forgotten to ignore these. */
const INSTALLED = /(?:^|\/)(?:\.?venv|\.tox|node_modules|site-packages|__pycache__)\//;

type BaseFile = ChangeJob['files'][number];

const recentBaseFiles = new LRUCache<string, BaseFile>({ maxSize: 4 * MAX_RANKED_BYTES });

export interface WorktreeChange {
  /** Absent before the first commit. */
  commit: string | undefined;
  files: FileChange[];
  /** The changed files that were not looked into. */
  unreadCount: number;
}

export async function readChange(
  context: QueryContext,
  base: string | undefined,
): Promise<WorktreeChange> {
  const { project, deadline } = context;
  const checkout = new Checkout(project.root, deadline, gitThroughHub);
  const [commit, uncommitted] = await Promise.all([
    commitOf(checkout, base),
    checkout.uncommitted(),
  ]);
  const differences = base && commit ? await checkout.differencesFrom(commit) : uncommitted;
  if (!differences) {
    const message = `Changes are read from Git, which gave no answer for ${project.alias}. ${checkout.problem ?? 'It is no repository.'} Pass symbol_name, or file and line.`;
    throw new HubError('unsupported_operation', message);
  }
  const isAllowed = (file: string): boolean =>
    !project.offLimits?.some((folder) => `${file}/`.startsWith(`${folder}/`));
  const own = differences.filter(
    ({ path, isNew }) => isAllowed(path) && !(isNew && INSTALLED.test(path)),
  );
  // If not all can be compared, edits come before new files, and code before the rest.
  const urgencyOf = ({ path, isNew }: Difference): number =>
    (mayHaveSymbols(path) ? 0 : 2) + Number(isNew);
  const all = [
    ...new Set(
      [0, 1, 2, 3].flatMap((urgency) =>
        sourceFirst(
          own
            .filter((each) => urgencyOf(each) === urgency)
            .map(({ path }) => path)
            .sort(),
        ),
      ),
    ),
  ];
  const paths = all.slice(0, MAX_COMPARED_FILES);

  const files = commit
    ? await baseFilesOf(checkout, commit, paths)
    : paths.map((path) => ({ path }));
  const changes = await context.parsers.run('changesIn', { project, files }, deadline);
  return { commit, files: changes, unreadCount: all.length - paths.length };
}

/** An agent asks again and again about the same files, and each start of Git costs milliseconds. */
async function baseFilesOf(
  checkout: Checkout,
  commit: string,
  paths: string[],
): Promise<BaseFile[]> {
  const keyOf = (path: string): string => `${commit} ${checkout.root}/${path}`;
  const known = new Map(paths.map((path) => [path, recentBaseFiles.get(keyOf(path))]));
  const missing = paths.filter((path) => !known.get(path));
  const commits = new Commits(checkout);
  const blobs = await commits.blobsAt(missing.map((path) => ({ commit, path })));
  const readable = (blobs ?? []).filter(
    (blob): blob is Blob => blob !== undefined && blob.size <= MAX_RANKED_BYTES,
  );
  const contents = await commits.contentsOf(readable);
  if (!blobs || !contents)
    throw new HubError(
      'backend_unavailable',
      `The base could not be read. ${checkout.problem ?? ''}`,
    );
  for (const [at, path] of missing.entries()) {
    const blob = blobs[at];
    const file = { path, before: blob && (contents[readable.indexOf(blob)] ?? null) };
    known.set(path, file);
    recentBaseFiles.set(keyOf(path), file, { size: (file.before?.length ?? 0) + 1024 });
  }
  return [...known.values()] as BaseFile[];
}

/** What a branch has gained since this one left it is no change of this worktree. */
async function commitOf(checkout: Checkout, base: string | undefined): Promise<string | undefined> {
  if (!base || !checkout.isInRepository) return checkout.head();
  const commit = await checkout.commitOf(base);
  if (commit) return (await new Commits(checkout).forkPoint('HEAD', [commit])) ?? commit;
  throw new HubError(
    'invalid_argument',
    `base ${JSON.stringify(base)} is no commit, branch or tag of this repository.`,
  );
}
