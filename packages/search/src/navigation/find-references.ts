import path from 'node:path';
import { resolveInProject } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { escape as escapeRegex } from 'rregex';
import { type Role, roleOfPath } from '../ranking/roles.ts';
import { languageOf, mayHaveSymbols } from '../symbols/languages.ts';
import { modulePathOf } from './import-targets.ts';
import { type Errand, filesMatching, type Gathered, gather, sourceFirst } from './mentions.ts';
import type { Dependent, ImportSubject, Usage } from './scan-files.ts';

const NOT_CODE: Role[] = ['docs', 'data', 'generated'];
/** How a folder's own module is imported without its name. */
const NAMELESS_IMPORT = String.raw`['"][./]+(?:index[.a-z]*)?['"]|^\s*from \.+ import|use (?:super|crate)::`;

export async function findUsages(
  errand: Errand,
  name: string,
  enough: number,
): Promise<Gathered<Usage>> {
  const mentions = await filesMatching(errand, wholeWord(name));
  const isCode = (file: string): boolean =>
    languageOf(file) !== 'markdown' && !NOT_CODE.includes(roleOfName(file));
  const paths = sourceFirst(mentions.paths.filter(isCode));
  return gather(errand, { ...mentions, paths }, enough, (job) =>
    errand.workers.code.prompt.run('usagesIn', { ...job, name }, job.deadline),
  );
}

export async function findDependents(
  errand: Errand,
  given: string,
  enough: number,
): Promise<Gathered<Dependent> & { subject: ImportSubject }> {
  const { root } = errand.index.project;
  const isFile = statIfPresent(path.resolve(root, given))?.isFile();
  const subject = isFile ? { file: resolveInProject(root, given, 'symbol') } : { name: given };
  const pattern = subject.file ? patternForFile(subject.file) : wholeWord(given);
  const mentions = await filesMatching(errand, pattern);
  const isCode = (file: string): boolean => mayHaveSymbols(file) && languageOf(file) !== 'markdown';
  const paths = sourceFirst(mentions.paths.filter(isCode));
  const gathered = await gather(errand, { ...mentions, paths }, enough, (job) =>
    errand.workers.code.prompt.run('dependentsIn', { ...job, subject }, job.deadline),
  );
  return { ...gathered, subject };
}

/** A JSON file among tests is still data. */
function roleOfName(file: string): Role {
  return roleOfPath(path.basename(file).replace(/^.*?(?=(?:\.min|[-_.]lock)?\.\w+$)/, 'a'));
}

function wholeWord(name: string): Parameters<typeof filesMatching>[1] {
  const edge = '[^A-Za-z0-9_]';
  return {
    text: `(?:^|${edge})${escapeRegex(name)}(?:${edge}|$)`,
    isRegex: true,
    caseSensitive: true,
  };
}

function patternForFile(file: string): Parameters<typeof filesMatching>[1] {
  const module = modulePathOf(file);
  const language = languageOf(file);
  const names = [path.basename(module)];
  // These import whole namespaces, which are named after folders.
  if (language === 'java' || language === 'csharp') names.push(path.basename(path.dirname(file)));
  // A crate is named after the folder that holds its `src`.
  if (language === 'rust' && names[0] === 'src')
    names.push(path.basename(path.dirname(module)).replaceAll('-', '_'));
  const choices = names
    .filter((name) => name !== '' && name !== '.')
    .map((name) => escapeRegex(name));
  if (module === path.dirname(file) || module === '') choices.push(NAMELESS_IMPORT);
  return {
    text: choices.join('|'),
    isRegex: true,
    caseSensitive: language !== 'php' && language !== 'csharp',
  };
}
