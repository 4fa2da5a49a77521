import path from 'node:path';
import { resolveInProject } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { escapeRegex, type TextPattern } from '@repohub/core/regex';
import type { ImportTarget } from '../languages/import-rules.ts';
import { importTargetOf, languageOf, mayHaveSymbols } from '../languages/languages.ts';
import { type Role, roleOfPath } from '../ranking/roles.ts';
import {
  filesMatching,
  type Gathered,
  gather,
  type QueryContext,
  sourceFirst,
} from './mentions.ts';
import type { Dependent, ImportSubject, Usage } from './scan-files.ts';

const LONG_NAME = 12;
const NOT_CODE: Role[] = ['docs', 'data', 'generated'];

export async function findUsages(context: QueryContext, name: string): Promise<Gathered<Usage>> {
  const mentions = await filesMatching(context, wholeWord(name.replace(/^\$(?=.)/, '')));

  const all = sourceFirst(mentions.paths.filter((file) => !NOT_CODE.includes(roleOfName(file))));
  // A file in no known language may well be prose.
  const paths = [
    ...all.filter((file) => languageOf(file)),
    ...all.filter((file) => !languageOf(file)),
  ];
  return gather(context, { ...mentions, paths }, (job) =>
    context.parsers.run('usagesIn', { ...job, name }, job.deadline),
  );
}

export async function findDependents(
  context: QueryContext,
  given: string,
  isOnePerFile: boolean,
): Promise<Gathered<Dependent> & { subject: ImportSubject }> {
  const { root } = context.project;
  const isFile = statIfPresent(path.resolve(root, given))?.isFile();
  const file = isFile ? resolveInProject(context.project, given, 'symbol') : undefined;
  const subject = file ? importTargetOf(root, file) : { name: given };
  const pattern = 'file' in subject ? patternForImporters(subject) : wholeWord(given);
  const mentions = await filesMatching(context, pattern);
  const mayImport = (file: string): boolean =>
    mayHaveSymbols(file) && languageOf(file)?.imports !== null;
  const paths = sourceFirst(mentions.paths.filter(mayImport));
  const gathered = await gather(context, { ...mentions, paths }, (job) =>
    context.parsers.run('dependentsIn', { ...job, subject, isOnePerFile }, job.deadline),
  );
  return { ...gathered, subject };
}

/** Judges by the ending alone, since a JSON file among tests is still data. */
function roleOfName(file: string): Role {
  return roleOfPath(path.basename(file).replace(/^.*?(?=(?:\.min|[-_.]lock)?\.\w+$)/, 'a'));
}

function wholeWord(name: string): TextPattern {
  // Plain text is searched far more cheaply, and a long name is seldom part of another.
  if (name.length >= LONG_NAME) return { text: name, isRegex: false, caseSensitive: true };
  const edge = '[^A-Za-z0-9_]';
  return {
    text: `(?:^|${edge})${escapeRegex(name)}(?:${edge}|$)`,
    isRegex: true,
    caseSensitive: true,
  };
}

/** Matches some line of every file that may import the target. */
function patternForImporters(target: ImportTarget): TextPattern {
  const { file, module, packageName } = target;
  if (packageName) return wholeWord(packageName);
  const rules = languageOf(file)?.imports;
  const choices = [path.basename(module), ...(rules?.otherNamesOf?.(target) ?? [])]
    .filter((name) => name !== '' && name !== '.')
    .map((name) => escapeRegex(name));
  const standsForFolder = module === path.dirname(file) || module === '';
  if (standsForFolder && rules?.namelessImport) choices.push(rules.namelessImport);
  const text = choices.join('|') || escapeRegex(path.basename(file));
  return { text, isRegex: true, caseSensitive: !rules?.ignoresCase };
}
