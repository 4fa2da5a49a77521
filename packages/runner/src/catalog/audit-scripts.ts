/** Which entries run scripts that are no longer those that were approved, or else committed. */
import type { CheckScript } from '@repohub/core';
import { checkDeadline, nameSome } from '@repohub/core';
import { DeclarationError } from '@repohub/core/declaration';
import { Pacer } from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import { changedScripts, hashOf, nameOf, scriptsBehind } from '../approvals/entry-scripts.ts';
import type { Grants } from '../approvals/grants.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import { type Issue, issueAt } from './catalog.ts';
import type { Entry } from './manifest.ts';
import { parseManifest } from './parse-manifest.ts';

export async function auditScripts(grants: Grants, view: WorktreeView): Promise<Issue[]> {
  const { project, deadline } = view;
  const checkout = new Checkout(project.root, deadline);
  const issues: Issue[] = [];
  const pacer = new Pacer();
  for (const entry of (await view.catalog()).entries.values()) {
    const { id, execution } = entry.manifest;
    if (!execution) continue;
    const now = scriptsBehind(project.root, entry.manifest, execution);
    const approved = grants.scriptsApprovedFor(project, entry);
    const changed = approved
      ? changedScripts(approved, now)
      : await changedSinceCommit(checkout, entry, now);
    if (changed.length > 0) {
      const since = approved ? `a person approved ${id}` : `the commit of the manifest of ${id}`;
      const remedy =
        approved || !project.isTrusted
          ? `a person can approve it as it is, with repohub approve ${id}`
          : 'raise its revision';
      const message = `${nameSome(changed)} changed since ${since}. If that is meant, ${remedy}.`;
      issues.push(issueAt(entry, 'needs_review', 'revision', message));
    }
    if (pacer.isDue()) await pacer.rest();
    checkDeadline(deadline);
  }
  return issues;
}

/**
 * It goes back to the manifest's last commit, since a script could otherwise be committed to hide
 * its change. What that commit lacks is compared with `HEAD`, and what Git lacks with nothing.
 */
async function changedSinceCommit(
  checkout: Checkout,
  entry: Entry,
  scripts: CheckScript[],
): Promise<string[]> {
  const head = scripts.length > 0 ? await checkout.head() : undefined;
  if (!head) return [];
  const committed = await checkout.textAt(head, entry.file);
  if (committed !== undefined && isRevisedSince(committed, entry)) return [];
  const commit = (committed !== undefined && (await checkout.lastCommitOf(entry.file))) || head;

  const changed: string[] = [];
  for (const script of scripts) {
    const text =
      (await checkout.textAt(commit, script.file)) ?? (await checkout.textAt(head, script.file));
    // Git gives UTF-16 undecoded, so that would always seem changed.
    if (text === undefined || text.includes('\0')) continue;
    if (hashOf(script, text) !== script.hash) changed.push(nameOf(script));
  }
  return changed;
}

function isRevisedSince(committed: string, { manifest, file }: Entry): boolean {
  try {
    const text = committed.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    return parseManifest(text, /\.md$/i.test(file)).revision !== manifest.revision;
  } catch (error) {
    if (error instanceof DeclarationError) return false;
    throw error;
  }
}
