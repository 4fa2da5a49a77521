/** What a person reads before allowing a run. Text from the repository cannot pass for any other part. */

import { preview } from '@repohub/core';
import { type ApprovalRequest, commandLine, quoted, rowOf } from '@repohub/core/approvals';
import { diffLines, structuredPatch } from 'diff';
import {
  type ArgumentDeclaration,
  folderOf,
  isolatedRootOf,
  timeoutOf,
} from '../catalog/manifest.ts';
import type { Subject } from './grants.ts';

const MAX_CHANGED_LINES = 20;
const MAX_DIFF_LINES = 500;

interface SinceApproval {
  /** The text of the manifest that was last approved under the entry's id. */
  approvedText: string | undefined;
  /** The names of the scripts that have changed. */
  scripts: string[];
}

export function promptFor(
  subject: Subject,
  tokenName: string | undefined,
  { approvedText, scripts }: SinceApproval,
): Pick<ApprovalRequest, 'prompt' | 'facts' | 'diff'> {
  const { project, entry } = subject;
  const facts = entry.isShared ? sharedFactsOf(subject) : factsOf(subject);
  for (const name of scripts) facts.push(['Changed', `the script ${quoted(name)}`]);
  const changes = approvedText === undefined ? [] : changedLines(approvedText, entry.text);
  const rows = [...facts, ...changes.map((line) => ['Changed', line])];
  const asker = tokenName ? `An agent with the token ${tokenName} asks to run` : 'Allow runs of';
  const prompt = [`${asker} ${entry.manifest.id} in ${project.alias}:`, ...rows.map(rowOf)].join(
    '\n',
  );
  return {
    prompt,
    facts,
    diff: approvedText === undefined ? undefined : wholeDiff(approvedText, entry.text),
  };
}

function factsOf({ project, entry, argv }: Subject): ApprovalRequest['facts'] {
  const { manifest } = entry;
  const { execution } = manifest;
  const program = execution.executable_ref;
  const hasArguments = Object.keys(manifest.arguments).length > 0;
  const checked = execution.preflight.filter((check) => check.kind === 'environment');
  const probes = execution.preflight.filter((check) => check.argv.length > 0);
  const replaced = isolatedRootOf(manifest);

  const rows: [string, string[]][] = [
    ['Command', [commandLine(program, argv ?? execution.argv_template)]],
    [
      'Added',
      !argv && execution.test_runner
        ? [`the hub's words that make ${execution.test_runner} choose tests and report them`]
        : [],
    ],
    ['Template', argv && hasArguments ? [commandLine(program, execution.argv_template)] : []],
    ['Argument', Object.entries(manifest.arguments).map(([name, value]) => describe(name, value))],
    ['Runs first', probes.map((check) => commandLine(check.ref || program, check.argv))],
    ['Variable', [...checked.map((check) => check.ref ?? ''), ...execution.env].map(quoted)],
    ['Folder', [`${quoted(folderOf(execution))} in ${quoted(project.root)}`]],
    ['Outputs', manifest.outputs.length > 0 ? [manifest.outputs.map(quoted).join(' ')] : []],
    ['Cache', replaced ? [`a hit replaces all of ${quoted(replaced)}`] : []],
    ['Limits', [`${timeoutOf(execution)} s, ${execution.sandbox ? 'in a' : 'no'} sandbox`]],
    ['Manifest', [`${quoted(entry.file)}, which says ${quoted(preview(manifest.summary, 120))}`]],
  ];
  return rows.flatMap(([label, values]) => values.map((value): [string, string] => [label, value]));
}

function sharedFactsOf({ project, entry }: Subject): ApprovalRequest['facts'] {
  return [
    ['Program', `${entry.manifest.summary}, which all agents share until it is idle`],
    ...entry.text
      .split('\n')
      .map((command, at): [string, string] => [at === 0 ? 'Command' : 'Or else', command]),
    ['Folder', `${quoted(project.root)}, and the repository's other worktrees`],
    [
      'Limits',
      "No sandbox. It may run the repository's own code, such as plugins and build scripts",
    ],
  ];
}

function wholeDiff(before: string, after: string): string[] {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: 2,
    maxEditLength: MAX_DIFF_LINES,
  });
  if (!patch) return [`@@ over ${MAX_DIFF_LINES} lines have changed`];
  return patch.hunks.flatMap(({ newStart, lines }) => [
    `@@ line ${newStart}`,
    ...lines.filter((line) => !line.startsWith('\\')),
  ]);
}

function describe(name: string, declaration: ArgumentDeclaration): string {
  const { type, enum: choices, pattern } = declaration;
  const values = choices ? `one of ${choices.map(quoted).join(' ')}` : `any ${type}`;
  const limit = pattern === undefined ? '' : ` that matches ${quoted(pattern)}`;
  const fallback =
    declaration.default === undefined ? '' : `, or else ${quoted(declaration.default)}`;
  return `{${name}} is ${values}${limit}${fallback}`;
}

function changedLines(before: string, after: string): string[] {
  const parts = diffLines(before, after, { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) return [`over ${MAX_CHANGED_LINES} lines since the last approval`];
  return parts
    .filter((part) => part.added || part.removed)
    .flatMap(({ added, value }) => {
      const lines = value.replace(/\n$/, '').split('\n');
      return lines.map((line) => `${added ? '+' : '-'} ${quoted(preview(line, 200))}`);
    });
}
