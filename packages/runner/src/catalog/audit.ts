/** What is doubtful about valid manifests, and which scripts have none. */
import path from 'node:path';
import { checkDeadline, isInside, resolveLinks } from '@repohub/core';
import { Pacer, statIfPresent } from '@repohub/core/files';
import { placeholdersIn } from '../checks/command-line.ts';
import { looksLikeScript, projectPathOf, scriptsOf } from '../checks/programs.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import { fileOf, type Issue, issueAt, sourcesUnder } from './catalog.ts';
import { type Entry, type Execution, folderOf } from './manifest.ts';

const SHELL = /^(?:ba|da|z|k|fi)?sh$/;

export async function auditCatalog(view: WorktreeView): Promise<Issue[]> {
  const { root, candidateRoots } = view.project;
  const contents = await view.catalog();
  const candidates = sourcesUnder(root, candidateRoots, view.deadline);
  const issues = [...contents.issues, ...candidates.issues];
  const registered = new Set<string>();
  const pacer = new Pacer();

  for (const entry of contents.entries.values()) {
    const { execution } = entry.manifest;
    if (!execution) continue;
    const own = projectPathOf(execution.executable_ref);
    const isThere = own !== undefined && isInProject(root, own);
    const scripts = [...(isThere ? [own] : []), ...scriptsOf(root, execution)];
    for (const script of scripts) registered.add(resolveLinks(path.join(root, script)));
    issues.push(...missingSources(root, entry, execution), ...doubtfulWords(entry, execution));
    if (pacer.isDue()) await pacer.rest();
    checkDeadline(view.deadline);
  }

  for (const source of candidates.sources) {
    if (registered.has(fileOf(source)) || !looksLikeScript(fileOf(source))) continue;
    const message = 'This looks like a script, and no entry runs it.';
    issues.push({ code: 'unregistered_candidate', file: source.name, message });
  }
  return issues;
}

function isInProject(root: string, relative: string): boolean {
  const file = resolveLinks(path.resolve(root, relative));
  return isInside(root, file) && statIfPresent(file) !== undefined;
}

function missingSources(root: string, entry: Entry, execution: Execution): Issue[] {
  const paths = {
    executable_ref: projectPathOf(execution.executable_ref),
    cwd: folderOf(execution),
  };
  return Object.entries(paths)
    .filter(([, given]) => given !== undefined && !isInProject(root, given))
    .map(([key, given]) =>
      issueAt(
        entry,
        'missing_source',
        key,
        `${key} ${JSON.stringify(given)} is not in the project.`,
      ),
    );
}

function doubtfulWords(entry: Entry, { executable_ref, argv_template }: Execution): Issue[] {
  const declared = new Map(Object.entries(entry.manifest.arguments));
  const messages = argv_template
    .flatMap((word) => placeholdersIn(word, entry.manifest))
    .filter((name) => !declared.has(name))
    .map((name) => `{${name}} is not declared under arguments, so the entry cannot run.`);

  const scriptAt = argv_template.findIndex((word) => /^-[a-z]*c$/.test(word)) + 1;
  if (SHELL.test(path.basename(executable_ref)) && scriptAt > 0) {
    for (const name of placeholdersIn(argv_template[scriptAt] ?? '', entry.manifest)) {
      const { type, enum: choices, pattern } = declared.get(name) ?? {};
      if ((type !== 'string' && type !== 'project_path') || choices || pattern) continue;
      messages.push(`{${name}} is inside a shell script, so a caller could run any command.`);
    }
  }
  return [...new Set(messages)].map((message) =>
    issueAt(entry, 'needs_review', 'argv_template', message),
  );
}
