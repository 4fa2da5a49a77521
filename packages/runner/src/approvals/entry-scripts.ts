/** The project's own scripts behind an entry's command, found by reading it. Nothing is run. */
import path from 'node:path';
import {
  type CheckScript,
  digestOf,
  isInside,
  isRecord,
  resolveLinks,
  unlessRefused,
} from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { Globs } from '@repohub/core/file-sets';
import { type Execution, folderOf, type Manifest } from '../catalog/manifest.ts';
import { looksLikeScript, projectPathOf, scriptsOf } from '../checks/programs.ts';

const MAX_SCRIPT_BYTES = 1024 * 1024;
const MAX_SCRIPTS = 64;
const MAX_COMMANDS = 256;
const MAX_WORDS = 256;

/** What a package manager put there differs between worktrees, and is no script of the project. */
const INSTALLED = /(?:^|\/)(?:node_modules|\.?venv|vendor\/bin)\//;
const INTERPRETER = /^(?:(?:ba|da|z|k)?sh|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php)$/;
const SHELL_ARGUMENT = /\$\{?([\d@*])\}?/g;
const FOLDER_OPTIONS = ['-C', '--prefix', '--dir', '--cwd', '--directory', '--working-dir'];
const FILE_OPTIONS = ['-f', '--file', '--makefile', '--justfile', '--rakefile'];

/** By program: the JSON file whose `scripts` it runs by name. */
const PACKAGE_FILES = new Map([
  ['npm', 'package.json'],
  ['pnpm', 'package.json'],
  ['yarn', 'package.json'],
  ['bun', 'package.json'],
  ['composer', 'composer.json'],
]);
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
/** By program: where it looks for its recipes. Any line of such a file can change any of them. */
const RECIPE_FILES = new Map([
  ['make', MAKEFILES],
  ['gmake', MAKEFILES],
  ['just', ['justfile', 'Justfile', '.justfile']],
  ['rake', ['Rakefile', 'rakefile']],
]);

type Script = Omit<CheckScript, 'hash'>;

export function nameOf({ file, key }: Script): string {
  return key === undefined ? file : `${file}#${key}`;
}

/** `text` is that of its file. Line ends and a package file's layout make no difference. */
export function hashOf({ key }: Script, text: string): string {
  if (key === undefined) return digestOf(text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));
  const scripts = packageScriptsIn(text);
  return digestOf(withHooks(key).map((name) => scripts.get(name) ?? []));
}

/** The names of those that differ, or that only one side has. */
export function changedScripts(earlier: CheckScript[], now: CheckScript[]): string[] {
  const lacks = (others: CheckScript[]) => (script: CheckScript) =>
    !others.some((other) => nameOf(other) === nameOf(script) && other.hash === script.hash);
  return [...new Set([...now.filter(lacks(earlier)), ...earlier.filter(lacks(now))].map(nameOf))];
}

export function scriptsBehind(root: string, manifest: Manifest, given: Execution): CheckScript[] {
  const execution = { ...given, argv_template: withArgumentsInPlace(given.argv_template) };
  const finder = new ScriptFinder(root, new Globs(manifest.outputs));
  const own = projectPathOf(execution.executable_ref);
  for (const file of [...(own ? [own] : []), ...scriptsOf(root, execution)]) finder.add(file);
  const program = path.basename(own ?? execution.executable_ref);
  finder.followCommand([program, ...execution.argv_template], folderOf(execution));
  return [...finder.found.values()];
}

/** Puts the words after a shell's `-c CODE` where the code uses them, which shows whether it starts them. */
export function withArgumentsInPlace(words: string[]): string[] {
  const at = words.findIndex((word) => /^-[a-z]*c$/.test(word));
  const [code = '', ...given] = at < 0 ? [] : words.slice(at + 1);
  const filled = code.replace(SHELL_ARGUMENT, (_, name: string) =>
    /\d/.test(name) ? (given[Number(name)] ?? '') : given.slice(1).join(' '),
  );
  return filled === code ? words : [...words.slice(0, at + 1), filled];
}

class ScriptFinder {
  readonly found = new Map<string, CheckScript>();
  private commands = 0;

  constructor(
    private readonly root: string,
    private readonly outputs: Globs,
  ) {}

  /** Gives the file's text if the script is new. */
  add(given: string, key?: string): string | undefined {
    const file = path.relative(this.root, resolveLinks(path.resolve(this.root, given)));
    const script = { file, key };
    if (this.found.has(nameOf(script)) || this.found.size >= MAX_SCRIPTS) return undefined;
    if (INSTALLED.test(file) || this.outputs.covers(file)) return undefined;
    const text = this.read(file);
    if (text !== undefined)
      this.found.set(nameOf(script), { ...script, hash: hashOf(script, text) });
    return text;
  }

  /** A program may stand anywhere among the words, as after `env CI=1` or `bundle exec`. */
  followCommand(words: string[], folder: string): void {
    if (++this.commands > MAX_COMMANDS) return;
    if (words[0]?.includes('/')) this.addFirstOf([words[0]], folder);
    const place = path.join(folder, optionIn(words, FOLDER_OPTIONS) ?? '.');

    const [manager = '', ...names] = from(words, (word) => PACKAGE_FILES.has(word));
    const packageFile = PACKAGE_FILES.get(manager);
    if (packageFile) this.followPackage(path.join(place, packageFile), names);

    const [maker = '', ...options] = from(words, (word) => RECIPE_FILES.has(word));
    const named = optionIn(options, FILE_OPTIONS);
    this.addFirstOf(named ? [named] : (RECIPE_FILES.get(maker) ?? []), place);

    const [interpreter = '', ...operands] = from(words, (word) => INTERPRETER.test(word));
    const script = operands.find((word) => this.isScript(path.join(folder, word)));
    if (script) this.add(path.join(folder, script));
    const [, ...line] = from(operands, (word) => /^-[a-z]*c$/.test(word));
    if (interpreter.endsWith('sh')) this.followLine(line.join(' '), folder);
  }

  private followLine(line: string, start: string): void {
    let folder = start;
    for (const command of line.split(/[;&|()\n]+/, MAX_COMMANDS)) {
      const words = command
        .split(/[\s"']+/, MAX_WORDS)
        .filter((word) => word && !/^\w+=/.test(word));
      if (words[0] === 'cd' && words[1]) folder = path.join(folder, words[1]);
      else if (words.length > 0) this.followCommand(words, folder);
    }
  }

  private followPackage(file: string, words: string[]): void {
    const scripts = packageScriptsIn(this.read(file) ?? '');
    for (const key of words.map((word) => (word === 't' ? 'test' : word))) {
      if (!scripts.has(key) || this.add(file, key) === undefined) continue;
      const lines = withHooks(key).flatMap((name) => scripts.get(name) ?? []);
      for (const line of lines) this.followLine(line, path.dirname(file));
    }
  }

  private addFirstOf(names: string[], folder: string): void {
    const files = names.map((name) => path.join(folder, name));
    const first = files.find((file) => this.read(file) !== undefined);
    if (first) this.add(first);
  }

  private isScript(given: string): boolean {
    const file = path.resolve(this.root, given);
    return isInside(this.root, file) && looksLikeScript(file);
  }

  private read(file: string): string | undefined {
    const { root } = this;
    return unlessRefused(() =>
      readProjectFile({ root }, file, 'A script', MAX_SCRIPT_BYTES).bytes.toString(),
    );
  }
}

/** The words from the first that fits. */
function from(words: string[], fits: (word: string) => boolean): string[] {
  const at = words.findIndex(fits);
  return at < 0 ? [] : words.slice(at);
}

function optionIn(words: string[], options: string[]): string | undefined {
  for (const [at, word] of words.entries()) {
    const [name = '', value] = word.split('=');
    if (options.includes(name)) return value ?? words[at + 1];
  }
  return undefined;
}

function withHooks(key: string): string[] {
  return [`pre${key}`, key, `post${key}`];
}

/** Composer lets a script be a list of lines. A file that is not JSON has no scripts. */
function packageScriptsIn(text: string): Map<string, string[]> {
  try {
    const { scripts } = JSON.parse(text.replace(/^\uFEFF/, ''));
    const entries = Object.entries(isRecord(scripts) ? scripts : {});
    return new Map(entries.map(([name, lines]) => [name, [lines].flat().map(String)]));
  } catch {
    return new Map();
  }
}
