import { basename } from 'node:path';
import { GlobFilter } from '@repohub/core/files';
import type { Pattern } from './strategy.ts';

/** A path matches if it contains the pattern, or fits it as a glob from the top or from `root`. */
export function pathMatcherOf(pattern: Pattern, root: string): (path: string) => boolean {
  const folded = (text: string): string => (pattern.caseSensitive ? text : text.toLowerCase());
  const wanted = folded(pattern.text);
  if (!/[*?]|,[^{}]*\}/.test(wanted)) return (path) => folded(path).includes(wanted);

  const glob = new GlobFilter([wanted], [], 'pattern');
  const fits = (path: string): boolean => glob.judge(path, basename(path), false) === 'named';
  const inRoot = root ? folded(root).length + 1 : 0;
  return (given) => {
    const path = folded(given);
    return path.includes(wanted) || fits(path) || (inRoot > 0 && fits(path.slice(inRoot)));
  };
}
