/** Clauses in Zoekt's query language. Each lets through all that is wanted, and the hub judges the rest. */
import { GlobFilter, type Rule } from '@repohub/core/files';
import { type Filters, foldersLeftOut } from '../files/filters.ts';
import type { Pattern } from '../text/pattern/strategy.ts';
import { goLiteral } from './go-regex.ts';

/** Each file that matches counts once, and comes without its lines. */
export const FILES_ONLY = 'type:file';

/** Zoekt puts such a sentence in place of a file that it does not index. */
export const NOT_INDEXED = /^NOT-INDEXED: ([a-z ]+)$/;

/** Zoekt takes a file for text if its first NUL is its first byte. */
export const IS_TEXT = `-${atom('content', '\\A(?:\\x00|NOT-INDEXED: [a-z ]+\\z)')}`;

export function queryOf(...clauses: string[]): string {
  return ['case:yes', ...clauses].join(' ');
}

export function atom(field: 'content' | 'file' | 'repo', regex: string): string {
  return `${field}:"${regex.replace(/["\\]/g, '\\$&')}"`;
}

export function either(clauses: string[]): string {
  return `( ${clauses.join(' or ')} )`;
}

export function oneOf(field: 'file' | 'repo', names: string[]): string {
  return atom(field, `\\A(?:${names.map(goLiteral).join('|')})\\z`);
}

export function inFolder(folder: string): string {
  return atom('file', `\\A${goLiteral(folder)}/`);
}

/** The files of text that Zoekt left out. One of under three bytes matters only to so short a match. */
export function unindexedClause(minLength: number): string {
  const reasons = ['exceeds the maximum size limit', 'contains too many trigrams'];
  if (minLength < 3) reasons.push('contains too few trigrams');
  return either(reasons.map((reason) => atom('content', `\\ANOT-INDEXED: ${reason}\\z`)));
}

/** Hidden and ignored files stay in, since an ignore file can overrule either. */
export function filterClauses(filters: Filters): string[] {
  const { root } = filters;
  const { rules } = new GlobFilter(filters.include, filters.exclude);
  const folders = foldersLeftOut(filters).join('|');
  const top = root && `${goLiteral(root)}/`;
  const clauses = [
    ...includeClause(rules),
    ...excludeClauses(rules, root),
    ...(folders ? [`-${atom('file', `(?s)\\A${top}(?:.*/)?(?:${folders})/`)}`] : []),
  ];
  // A file that `root` names is searched whatever the filters say.
  return root ? [either([oneOf('file', [root]), [inFolder(root), ...clauses].join(' ')])] : clauses;
}

function includeClause(rules: Rule[]): string[] {
  const regexes = rules.filter((rule) => !rule.isNegated).map((rule) => rule.regex());
  if (regexes.length === 0 || regexes.includes(undefined)) return [];
  return [either(regexes.map((regex) => atom('file', `${regex}\\z`)))];
}

/** Only what no later glob brings back, and no folder on the way to `root`. */
function excludeClauses(rules: Rule[], root: string): string[] {
  const names = root ? root.split('/') : [];
  return rules.slice(rules.findLastIndex((rule) => !rule.isNegated) + 1).flatMap((rule) => {
    const regex = rule.regex();
    const meetsRoot = names.some((name, at) =>
      rule.matches(names.slice(0, at + 1).join('/'), name),
    );
    if (regex === undefined || meetsRoot) return [];
    return `-${atom('file', `${regex}${rule.foldersOnly ? '/' : '(?:/|\\z)'}`)}`;
  });
}

/** The plain parts of a name or glob, which every path that fits it has. */
export function nameClauses({ text, caseSensitive }: Pattern): string[] {
  const outsideBrackets = text.replace(/[[{\\](?:.*[\]}])?/gs, '*');
  const parts = outsideBrackets.match(/[\w.-]{2,}/g) ?? [];
  const flag = caseSensitive ? '' : 'i';
  return parts.map((part) => atom('file', `(?${flag}:${goLiteral(part)})+`));
}
