import { isTestPath } from '@repohub/core';
import { parseJsonc } from '@repohub/core/jsonc';
import type { Change } from '../change.ts';
import { listAt, valueAt } from '../formats.ts';
import { excluded, flatten, required, type Setting } from '../settings.ts';
import { named, type Toolchain } from './toolchain.ts';

const TOKEN = /"(?:\\.|[^"\\])*"|#\[\[[\s\S]*?(?:\]\]|$)|#.*|[()]|[^\s()"#]+/g;
const REGISTERS = /^(?:add_test|enable_testing|\w+_(?:discover|add)_tests?)$/;
const JUDGES = /^(?:DISABLED|WILL_FAIL|SKIP_\w+|(?:PASS|FAIL)_REGULAR_EXPRESSION)$/;

export const ctest: Toolchain = {
  runners: /\b(?:ctest|cmake)\b/,
  configs: [
    { files: named('CMakeLists\\.txt', '[\\w.-]+\\.cmake(?:\\.in)?'), read: readCommands },
    {
      files: named('CMake(?:User)?Presets\\.json'),
      read: (text) =>
        listAt(parseJsonc(text), 'testPresets').flatMap((preset) =>
          flatten(valueAt(preset, 'filter'), `${valueAt(preset, 'name')}.filter`),
        ),
    },
  ],
};

function readCommands(text: string, path: string, change: Change): Setting[] {
  const baseWords = new Set(change.textOf(path, 'before')?.match(TOKEN));
  const conditions: string[] = [];
  return commandsOf(text).flatMap(([name = '', ...words]) => {
    if (/^(?:else|elseif|endif)$/.test(name)) conditions.pop();
    if (/^(?:if|else|elseif)$/.test(name)) conditions.push(`${name}(${words.join(' ')})`);
    const label = [...conditions.slice(-4), name].join(' ');
    if (name === 'return' && /\badd_test\b/i.test(text)) return excluded(label, ['early']);
    if (name === 'set' && words[0]?.startsWith('CTEST_CUSTOM_TESTS_IGNORE'))
      return excluded(label, [words]);
    if (words.some((word) => JUDGES.test(word))) {
      // What a new test expects is its author's business.
      const test = words[name === 'set_property' ? 1 : 0] ?? '';
      const isNew =
        baseWords.size > 0 &&
        !baseWords.has(test) &&
        /^[\w-]+$/.test(test) &&
        text.includes(`NAME ${test}`);
      return isNew ? [] : [{ name: `${label} ${words.join(' ')}`, value: '' }];
    }
    return required(label, neededIn(name, words));
  });
}

/** What a command says that tests need in order to run. */
function neededIn(name: string, words: string[]): string[] {
  const [first = ''] = words;
  if (REGISTERS.test(name) || (name === 'include' && first === 'CTest')) return [words.join(' ')];
  if (name === 'add_subdirectory') return isTestPath(`${first}/`) ? [first] : [];
  if (name === 'option') return /TEST/i.test(first) && words.at(-1) === 'ON' ? [`${first} ON`] : [];
  return /^(?:add_executable|target_sources|set|list)$/.test(name) ? words.filter(isTestPath) : [];
}

/** Each is its name in lower case, and then its arguments. */
function commandsOf(text: string): string[][] {
  const commands: string[][] = [];
  let depth = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    if (token.startsWith('#')) continue;
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (depth === 0) commands.push([token.toLowerCase()]);
    else commands.at(-1)?.push(token);
  }
  return commands;
}
