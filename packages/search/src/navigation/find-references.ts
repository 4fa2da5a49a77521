import path from 'node:path';
import { foldersUpFrom, isInside, resolveInProject } from '@repohub/core';
import { readIfPresent, statIfPresent } from '@repohub/core/files';
import { escapeRegex } from '@repohub/core/regex';
import { type Role, roleOfPath } from '../ranking/roles.ts';
import { languageOf, mayHaveSymbols } from '../symbols/languages.ts';
import { modulePathOf } from './import-targets.ts';
import { type Errand, filesMatching, type Gathered, gather, sourceFirst } from './mentions.ts';
import type { Dependent, ImportSubject, Usage } from './scan-files.ts';

const LONG_NAME = 12;
const NOT_CODE: Role[] = ['docs', 'data', 'generated'];
/** How a folder's own module is imported without its name. */
const NAMELESS_IMPORT = String.raw`['"][./]+(?:index[.a-z]*)?['"]|^\s*from \.+ import|use (?:super|crate)::`;

export async function findUsages(
  errand: Errand,
  name: string,
  enough: number,
): Promise<Gathered<Usage>> {
  const mentions = await filesMatching(errand, wholeWord(name.replace(/^\$(?=.)/, '')));
  const isCode = (file: string): boolean =>
    languageOf(file) !== 'markdown' && !NOT_CODE.includes(roleOfName(file));
  const all = sourceFirst(mentions.paths.filter(isCode));
  // A file in no known language may well be prose.
  const paths = [
    ...all.filter((file) => languageOf(file)),
    ...all.filter((file) => !languageOf(file)),
  ];
  return gather(errand, { ...mentions, paths }, enough, (job) =>
    errand.workers.code.prompt.run('usagesIn', { ...job, name }, job.deadline),
  );
}

export async function findDependents(
  errand: Errand,
  { name: given, enough, isOnePerFile }: { name: string; enough: number; isOnePerFile: boolean },
): Promise<Gathered<Dependent> & { subject: ImportSubject }> {
  const { root } = errand.project;
  const isFile = statIfPresent(path.resolve(root, given))?.isFile();
  const file = isFile ? resolveInProject(errand.project, given, 'symbol') : undefined;
  const goPackage = file && languageOf(file) === 'go' ? goPackageOf(root, file) : undefined;
  const subject = file ? { file, goPackage } : { name: given };
  const pattern = file && !goPackage ? patternForFile(file) : wholeWord(goPackage ?? given);
  const mentions = await filesMatching(errand, pattern);
  const isCode = (file: string): boolean => mayHaveSymbols(file) && languageOf(file) !== 'markdown';
  const paths = sourceFirst(mentions.paths.filter(isCode));
  const gathered = await gather(errand, { ...mentions, paths }, enough, (job) =>
    errand.workers.code.prompt.run('dependentsIn', { ...job, subject, isOnePerFile }, job.deadline),
  );
  return { ...gathered, subject };
}

function goPackageOf(root: string, file: string): string | undefined {
  const folder = path.dirname(path.join(root, file));
  for (const above of foldersUpFrom(folder).filter((each) => isInside(root, each))) {
    const module = /^module\s+"?([^\s"]+)/m.exec(
      readIfPresent(path.join(above, 'go.mod')) ?? '',
    )?.[1];
    if (module) return path.join(module, path.relative(above, folder));
  }
  return undefined;
}

/** A JSON file among tests is still data. */
function roleOfName(file: string): Role {
  return roleOfPath(path.basename(file).replace(/^.*?(?=(?:\.min|[-_.]lock)?\.\w+$)/, 'a'));
}

function wholeWord(name: string): Parameters<typeof filesMatching>[1] {
  // Plain text is searched far more cheaply, and a long name is seldom part of another.
  if (name.length >= LONG_NAME) return { text: name, isRegex: false, caseSensitive: true };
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
