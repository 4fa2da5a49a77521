import { HubError } from '../errors.ts';
import { compileGlob, GlobError, type GlobMatcher, regexOfGlob } from './glob.ts';

export { GlobError };

/** One line in the syntax of `.gitignore`, which ripgrep's `--glob` shares. */
export interface Rule {
  text: string;
  isNegated: boolean;
  foldersOnly: boolean;
  matches: GlobMatcher;
  /** See `regexOfGlob`. */
  regex(): string | undefined;
}

const MAX_RULE_LENGTH = 4096;

/** Returns undefined for a blank line or a comment, and throws `GlobError` for a broken glob. */
export function parseRule(line: string, lenient: boolean): Rule | undefined {
  let glob = line.endsWith('\\ ') ? line : line.trimEnd();
  if (glob === '' || glob.startsWith('#')) return undefined;
  if (glob.length > MAX_RULE_LENGTH) throw new GlobError(`it is over ${MAX_RULE_LENGTH} long`);

  const isNegated = glob.startsWith('!');
  if (isNegated) glob = glob.slice(1);
  const startsAtTop = glob.startsWith('/');
  if (startsAtTop) glob = glob.slice(1);
  const foldersOnly = glob.endsWith('/');
  if (foldersOnly) glob = glob.replace(/\\?\/$/, '');

  let anchored = startsAtTop || glob.includes('/');
  if (glob.startsWith('**/') && glob.lastIndexOf('/') === 2) {
    glob = glob.slice(3);
    anchored = false;
  }
  // ripgrep reads a lone "!" as a rule that matches everything.
  if (glob === '' && !anchored) glob = '*';
  const matches = compileGlob(glob, anchored, lenient);
  return { text: line, isNegated, foldersOnly, matches, regex: () => regexOfGlob(glob, anchored) };
}

/** The rules of an ignore file. A broken line is passed over, as ripgrep and Git do. */
export function parseIgnoreFile(text: string): Rule[] {
  const rules: Rule[] = [];
  for (const line of text.replace(/^\uFEFF/, '').split(/\r?\n/)) {
    // ripgrep reads no further than the first line that is not UTF-8.
    if (line.includes('\uFFFD')) break;
    try {
      const rule = parseRule(line, true);
      if (rule) rules.push(rule);
    } catch (error) {
      if (!(error instanceof GlobError)) throw error;
    }
  }
  return rules;
}

/** Later rules override earlier ones. */
export function lastMatch(
  rules: readonly Rule[],
  path: string,
  name: string,
  isFolder: boolean,
): Rule | undefined {
  return rules.findLast((rule) => (isFolder || !rule.foldersOnly) && rule.matches(path, name));
}

/** A caller's `include` and then `exclude`, applied as ripgrep applies its `--glob` options. */
export class GlobFilter {
  /** A negated rule leaves out what it matches. */
  readonly rules: Rule[];
  private readonly needsMatch: boolean;

  constructor(include: string[], exclude: string[], includeField = 'include') {
    this.rules = [
      ...include.map((glob) => parseGlob(glob, includeField, glob)),
      ...exclude.map((glob) => parseGlob(glob, 'exclude', glob.replace(/^!?/, '!'))),
    ];
    this.needsMatch = this.rules.some((rule) => !rule.isNegated);
  }

  /** Returns undefined for an entry that the globs neither name nor leave out. */
  judge(path: string, name: string, isFolder: boolean): 'named' | 'filtered' | undefined {
    const rule = lastMatch(this.rules, path, name, isFolder);
    if (rule) return rule.isNegated ? 'filtered' : 'named';
    return this.needsMatch && !isFolder ? 'filtered' : undefined;
  }

  /** Whether the globs leave out neither the file nor a folder above it. */
  admits(file: string): boolean {
    const names = file.split('/');
    return names.every(
      (name, at) =>
        this.judge(names.slice(0, at + 1).join('/'), name, at + 1 < names.length) !== 'filtered',
    );
  }
}

function parseGlob(given: string, field: string, line: string): Rule {
  try {
    // Callers mean `./src` to start at the top, and `#a` to be a name rather than a comment.
    const rule = parseRule(line.replace(/^(!?)\.\//, '$1/').replace(/^#/, '\\#'), false);
    if (!rule) throw new GlobError('it is blank');
    return rule;
  } catch (error) {
    if (!(error instanceof GlobError)) throw error;
    const message = `${field} has a broken glob, ${JSON.stringify(given)}: ${error.message}.`;
    throw new HubError('invalid_argument', message);
  }
}
