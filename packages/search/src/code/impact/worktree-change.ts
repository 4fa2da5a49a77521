/** Asks Git which files differ from a base, and a code thread which symbols do. */
import { HubError } from '@repohub/core';
import { type Blob, Checkout, Commits } from '@repohub/core/git';
import { mayHaveSymbols } from '../languages/languages.ts';
import type { QueryContext } from '../navigation/mentions.ts';
import { sourceFirst } from '../navigation/mentions.ts';
import { MAX_RANKED_BYTES } from '../symbols/source-text.ts';
import type { ChangeJob, FileChange } from './changed-symbols.ts';

const MAX_COMPARED_FILES = 100;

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
  const checkout = new Checkout(project.root, deadline);
  const commits = new Commits(checkout);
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
  const all = sourceFirst(
    [...new Set(differences.map(({ path }) => path))].filter(isAllowed).sort(),
  );
  const paths = [
    ...all.filter(mayHaveSymbols),
    ...all.filter((file) => !mayHaveSymbols(file)),
  ].slice(0, MAX_COMPARED_FILES);

  const blobs = (commit && (await commits.blobsAt(paths.map((path) => ({ commit, path }))))) || [];
  const readable = blobs.filter(
    (blob): blob is Blob => blob !== undefined && blob.size <= MAX_RANKED_BYTES,
  );
  const contents = (await commits.contentsOf(readable)) ?? [];
  const files: ChangeJob['files'] = paths.map((path, at) => {
    const blob = blobs[at];
    return { path, before: blob && (contents[readable.indexOf(blob)] ?? null) };
  });
  const changes = await context.parsers.run('changesIn', { project, files }, deadline);
  return { commit, files: changes, unreadCount: all.length - paths.length };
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
