/** Reads command lines loosely: well enough to see which of the project's files they start or load. */
import { startsRunner } from '../toolchains/toolchains.ts';

const MAX_WORDS = 256;
const MAX_WORD_LENGTH = 512;
const INTERPRETER =
  /^(?:.*\/)?(?:(?:ba|da|z|k)?sh|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php)$/;
const PRECEDES_COMMAND = /^(?:\w+=.*|if|then|else|elif|do|while|until|exec|env|time|command|!|\{)$/;
/** Such as `$ROOT/` or `$(dirname "$0")/`. */
const COMPUTED_FOLDER = /"?\$(?:\([^()\n]*\)|\{[^{}\n]*\}|\w+)"?\//g;
const LOADING_OPTION =
  /^(?:-[rc]|--(?:require|import|(?:experimental-)?loader|preload|config(?:-file|uration)?|(?:test-)?reporter|setupFiles\w*|(?:test-)?global-?[sS]etup|env-file(?:-if-exists)?|bootstrap|settings|options))$/;

export function isShellScript(path: string, text: string): boolean {
  return /\.(?:ba|z|k)?sh$/.test(path) || /^#!.*\b(?:ba|da|z|k)?sh\b/.test(text);
}

/** The words of each command. */
export function commandsIn(text: string): string[][] {
  const code = text
    .replace(/\\\n/g, ' ')
    .replace(/(?:^|\s)#.*/g, '')
    .replace(COMPUTED_FOLDER, './');
  return code.split(/[;&|()`\n]+/).flatMap((command) => {
    const words = command
      .split(/[\s"']+/, MAX_WORDS)
      .filter((word) => word !== '' && word.length <= MAX_WORD_LENGTH);
    const start = words.findIndex((word) => !PRECEDES_COMMAND.test(word));
    return start < 0 ? [] : [words.slice(start)];
  });
}

export function optionIn(words: string[], options: string[]): string | undefined {
  return valuesOf(words, (name) => options.includes(name))[0];
}

/** What options such as `--require` and `--config` name, and the plugins of pytest's `-p`. */
export function loadedFiles(words: string[]): string[] {
  // What a linter or a compiler loads is no set-up of the tests.
  if (!startsRunner(words.join(' ')) && !words.some((word) => INTERPRETER.test(word))) return [];
  const plugins = words.some((word) => word.endsWith('pytest'))
    ? valuesOf(words, (name) => name === '-p')
    : [];
  return [
    ...valuesOf(words, (name) => LOADING_OPTION.test(name)),
    ...plugins.map((module) => `${module.replaceAll('.', '/')}.py`),
  ];
}

/** The script that a command starts, if it looks as if it starts one. */
export function startedFile(words: string[]): { name: string; isSourced: boolean } | undefined {
  const [program = '', operand] = words;
  if (/^(?:\.|source)$/.test(program))
    return operand ? { name: operand, isSourced: true } : undefined;
  const at = words.findIndex((word) => INTERPRETER.test(word));
  if (at < 0) return program.includes('/') ? { name: program, isSourced: false } : undefined;
  const rest = words.slice(at + 1);
  const first = rest.findIndex(
    (word, index) => !/^-|^run$/.test(word) && !LOADING_OPTION.test(rest[index - 1] ?? ''),
  );
  // After these options the interpreter works on the file, and does not run it.
  const isOperand = rest.slice(0, first).some((word) => /^(?:-[mnl]|--check|--test)$/.test(word));
  return first < 0 || isOperand ? undefined : { name: rest[first] ?? '', isSourced: false };
}

function valuesOf(words: string[], isWanted: (option: string) => boolean): string[] {
  return words.flatMap((word, at) => {
    const [name = '', value = words[at + 1]] = word.split('=');
    return isWanted(name) && value !== undefined ? [value] : [];
  });
}
