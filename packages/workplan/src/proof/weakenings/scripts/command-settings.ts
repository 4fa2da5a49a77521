import { isTestPath } from '@repohub/core';
import { required, type Setting } from '../settings.ts';

const FILE_NAME = /^[\w$(){}./*][\w$(){}./*-]*\.[a-z]{1,4}$/;
const COMPILED = /\.(?:[chosSa]|cc|cpp|cxx|hpp|obj)$/;
/** Where a check runs tests, the linters that it runs beside them decide nothing about those. */
const LINTER_STEP =
  /^(?:eslint|prettier|biome|oxlint|oxfmt|standard|xo|stylelint|knip|publint|ruff|flake8|black|mypy|pylint|golangci-lint|go vet|cargo (?:clippy|fmt))(?: [^;|&`$<>]*)?$/;
const LEAVES_OUT = /ignore|exclude|skip|deselect|filter-out|xfail|grep|\brm\b|!/i;

/**
 * A command or a list of a script. Honest work adds test files and sources to such lists, so a run
 * of them stands as one mark, and only the loss of a test file counts beyond that.
 */
export function commandSettings(name: string, text: string, runsTests: boolean): Setting[] {
  const steps = text.split('&&').filter((step) => !runsTests || !LINTER_STEP.test(step.trim()));
  if (steps.length === 0) return [];
  const words: string[] = steps.join(' && ').match(/\S+/g) ?? [];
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
