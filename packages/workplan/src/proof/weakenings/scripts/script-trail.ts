/** Follows a check's command through the project's scripts, on both sides of a change. */
import { posix } from 'node:path';
import { isTestPath } from '@repohub/core';
import { type Change, INSTALLED, isWithin, SIDES, type Side } from '../change.ts';
import type { CheckSetUp } from '../check-set-up.ts';
import type { Setting } from '../settings.ts';
import { startsRunner } from '../toolchains/toolchains.ts';
import { makeCallOf, makeSettings } from './make-call.ts';
import { keysCalled, packageSettings, scriptCallIn, scriptsIn } from './package-scripts.ts';
import { commandsIn, isShellScript, loadedFiles, optionIn, startedFile } from './shell.ts';

const MAX_COMMANDS = 2000;
const FOLDER_OPTIONS = ['-C', '--prefix', '--dir', '--cwd', '--directory', '--working-dir'];
const HAS_TESTS = /\bassert|\b(?:expect|test|it|describe)\s*\(|\bdef test/;
const SOURCE_FOLDER = /(?:^|\/)(?:src|lib|app|dist)\//;
const TOOLING =
  /(?:^|\/)(?:\.?ci|scripts?|tools?|hack)\/|(?:^|[/_.-])(?:ci|check|verify|run|setup|env)[\w-]*(?:\.\w+)?$/i;

/** A file of which a check uses only some scripts, targets or variables. */
interface Part {
  keys: Set<string>;
  read(text: string, keys: ReadonlySet<string>, runsTests: boolean): Setting[];
}

interface Place {
  folder: string;
  side: Side;
  /** The shell script or Makefile that has the command. Such a file may itself be the test. */
  caller?: string;
  /** The file that is followed runs in its caller's own shell. */
  isSourced?: boolean;
}

export class ScriptTrail {
  readonly parts = new Map<string, Part>();
  /** The files that the check runs or loads as a whole. */
  readonly wholes = new Set<string>();
  /** Targets that make would skip if a file had their name. */
  readonly fileTargets = new Set<string>();
  /** The commands and the programs on the way, which tell what test runners the check starts. */
  readonly texts = new Set<string>();
  private readonly visited = new Set<string>();
  private commands = 0;

  constructor(
    private readonly change: Change,
    check: CheckSetUp,
  ) {
    const folder = posix.join(check.folder, '.').replace(/\/$/, '');
    for (const side of SIDES) {
      this.commands = 0;
      this.followCommand(check.words, { folder, side });
      for (const { file, key } of check.scripts) {
        const place = { folder, side, caller: file };
        if (key !== undefined) this.followPackage(file, [key], side);
        else if (/^\.?(?:justfile|rakefile)$/i.test(posix.basename(file)))
          this.followFile(file, place);
        else if (!this.parts.has(file) && this.isTooling(file)) this.followFile(file, place);
      }
    }
  }

  private followLines(text: string, start: Place): void {
    let place = start;
    for (const words of commandsIn(text)) {
      if (words[0] !== 'cd') this.followCommand(words, place);
      else if (!words[1]?.includes('$'))
        place = { ...place, folder: posix.join(place.folder, words[1] ?? '.') };
    }
  }

  private followCommand(words: string[], place: Place): void {
    if (++this.commands > MAX_COMMANDS) return;
    this.texts.add(words.join(' '));
    const folder = posix.join(place.folder, optionIn(words, FOLDER_OPTIONS) ?? '.');
    const call = scriptCallIn(words);
    if (call) {
      const members = this.change.files
        .filter(
          ({ path, before }) =>
            call.reachesMembers && before !== undefined && isWithin(folder, path),
        )
        .flatMap(({ path }) => this.nearest(call.fileName, path));
      for (const file of new Set([posix.join(folder, call.fileName), ...members]))
        this.followPackage(file, call.words, place.side);
    }
    const make = words.findIndex((word) => /^(?:.*\/)?g?make$/.test(word));
    if (make >= 0) this.followMake(words.slice(make + 1), { ...place, folder });

    const inline = words.findIndex(
      (word, at) => /^-[a-z]*c$/.test(word) && /sh$/.test(words[at - 1] ?? ''),
    );
    if (inline >= 0) this.followLines(words.slice(inline + 1).join(' '), place);
    for (const file of loadedFiles(words).flatMap((name) => this.resolve(name, place)))
      this.wholes.add(file);
    const started = startedFile(words);
    for (const file of started ? this.resolve(started.name, place) : []) {
      const inner = { ...place, isSourced: started?.isSourced };
      if (this.isTooling(file) || this.servesCaller(file, inner)) this.followFile(file, inner);
    }
  }

  /** What a script starts may as well be the program under test, whose change is the work itself. */
  private servesCaller(file: string, { caller, side, isSourced }: Place): boolean {
    if (caller === undefined) return !SOURCE_FOLDER.test(file);
    if (isSourced && startsRunner(this.change.textOf(caller, side) ?? '')) return true;
    const text = this.change.textOf(file, side) ?? '';
    return isShellScript(file, text) && startsRunner(text);
  }

  private isTooling(file: string): boolean {
    return isTestPath(file) || (TOOLING.test(file) && !SOURCE_FOLDER.test(file));
  }

  private followFile(file: string, place: Place): void {
    const text = this.change.textOf(file, place.side);
    if (text === undefined || !this.isFirstVisit(file, place.side)) return;
    if (!this.isTest(file, place)) this.wholes.add(file);
    if (isShellScript(file, text)) this.followLines(text, { ...place, caller: file });
    else this.texts.add(text);
  }

  /** A test may gain assertions, although it is started like a script. The check's own shell script may not. */
  private isTest(file: string, { caller, isSourced }: Place): boolean {
    const text = this.change.textOf(file, 'before');
    if (!isTestPath(file) || isSourced) return false;
    if (!isShellScript(file, text ?? '')) return HAS_TESTS.test(text ?? '');
    return caller !== undefined && caller !== file && !startsRunner(text ?? '');
  }

  private followPackage(file: string, words: string[], side: Side): void {
    const scripts = scriptsIn(this.change.textOf(file, side));
    for (const key of keysCalled(words, scripts)) {
      if (!this.isFirstVisit(`${file}#${key}`, side)) continue;
      this.use(file, [key], packageSettings);
      this.followLines(scripts.get(key) ?? '', { folder: posix.dirname(file), side });
    }
  }

  private followMake(words: string[], { folder, side }: Place): void {
    const call = makeCallOf(words, folder, (file) => this.change.textOf(file, side));
    if (!call || !this.isFirstVisit(`${folder} make ${words.join(' ')}`, side)) return;
    const { files, keys, commands, unmarked } = call;
    for (const file of files) this.use(file, keys, makeSettings);
    if (side === 'after')
      for (const target of unmarked) this.fileTargets.add(posix.join(folder, target));
    for (const line of commands) this.followLines(line, { folder, side, caller: files[0] });
  }

  private use(file: string, keys: string[], read: Part['read']): void {
    const part = this.parts.get(file) ?? { keys: new Set(), read };
    for (const key of keys) part.keys.add(key);
    this.parts.set(file, part);
  }

  /** A script may have changed its folder in ways that are not followed, so its own and the top are tried too. */
  private resolve(name: string, { folder, side, caller }: Place): string[] {
    const folders = caller === undefined ? [folder] : [folder, posix.dirname(caller), '.'];
    const isOwn = (file: string): boolean =>
      !INSTALLED.test(file) && this.change.textOf(file, side) !== undefined;
    const files = folders.flatMap((base) =>
      ['', '.js', '.ts'].map((ending) => posix.join(base, name + ending)),
    );
    const found = name.startsWith('/') ? undefined : files.find(isOwn);
    return found ? [found] : [];
  }

  /** The file of that name in the closest folder above a path. */
  private nearest(name: string, path: string): string[] {
    const folder = posix.dirname(path);
    const file = posix.join(folder, name);
    if (this.change.textOf(file, 'before') !== undefined) return [file];
    return folder === '.' ? [] : this.nearest(name, folder);
  }

  private isFirstVisit(what: string, side: Side): boolean {
    const isFirst = !this.visited.has(`${side} ${what}`);
    this.visited.add(`${side} ${what}`);
    return isFirst;
  }
}
