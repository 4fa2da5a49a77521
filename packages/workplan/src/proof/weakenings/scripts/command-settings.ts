import { isTestPath } from '@repohub/core';
import { required, type Setting } from '../settings.ts';

const FILE_NAME = /^[\w$(){}./*][\w$(){}./*-]*\.[a-z]{1,4}$/;
const COMPILED = /\.(?:[chosSa]|cc|cpp|cxx|hpp|obj)$/;
const LEAVES_OUT = /ignore|exclude|skip|deselect|filter-out|xfail|grep|\brm\b|!/i;

/**
 * A command or a list of a script. Honest work adds test files and sources to such lists, so a run
 * of them stands as one mark, and only the loss of a test file counts beyond that.
 */
export function commandSettings(name: string, text: string): Setting[] {
  const words = text.split(/\s+/).filter((word) => word !== '');
  if (LEAVES_OUT.test(`${name} ${text}`)) return [{ name, value: words.join(' ') }];
  const isListed = (word = ''): boolean =>
    FILE_NAME.test(word) && (COMPILED.test(word) || isTestPath(word));
  const value = words.flatMap((word, at) => {
    if (!isListed(word)) return [word];
    return isListed(words[at - 1]) ? [] : ['…'];
  });
  const tests = words.filter((word) => isListed(word) && isTestPath(word));
  return [{ name, value: value.join(' '), shown: words.join(' ') }, ...required(`${name}:`, tests)];
}
