/** Says which lines of the Makefiles a call of make depends on. */
import { posix } from 'node:path';
import type { Setting } from '../settings.ts';
import { commandSettings } from './command-settings.ts';
import { type Definition, definitionsOf } from './makefile.ts';
import { optionIn } from './shell.ts';

const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const REFERENCE = /\$[({](?:call )?([\w.-]+)/g;
/** These bear on every recipe. */
const GLOBAL = /^(?:\.IGNORE|\.ONESHELL|\.SHELLFLAGS|\.DEFAULT|SHELL|(?:GNU)?MAKEFLAGS|MAKE|PATH)$/;
const MAX_EXPANSIONS = 4;
const MAX_EXPANDED_LENGTH = 16_384;

export interface MakeCall {
  /** The Makefile, and then those that it includes. */
  files: string[];
  /** The targets and variables that it uses, as `makeSettings` takes them. */
  keys: string[];
  commands: string[];
  /** Its tasks that are not marked as phony. */
  unmarked: string[];
}

/** `words` follow the program's name. */
export function makeCallOf(
  words: string[],
  folder: string,
  textOf: (file: string) => string | undefined,
): MakeCall | undefined {
  const named = optionIn(words, ['-f', '--file', '--makefile']);
  const candidates = (named ? [named] : MAKEFILES).map((name) => posix.join(folder, name));
  const main = candidates.find((file) => textOf(file) !== undefined);
  if (!main) return undefined;
  const files = new Set([main]);
  const definitions: Definition[] = [];
  for (const file of files) {
    for (const definition of definitionsOf(textOf(file) ?? '')) {
      definitions.push(definition);
      if (definition.kind !== 'include') continue;
      for (const name of definition.text.split(' ')) files.add(posix.join(folder, name));
    }
  }
  const goals = words.filter(
    (word, at) => !/^-|=|^\d+$/.test(word) && !/^-[Cf]$/.test(words[at - 1] ?? ''),
  );
  return { files: [...files], ...new Definitions(definitions).reach(goals) };
}

export function makeSettings(
  source: string,
  keys: ReadonlySet<string>,
  runsTests: boolean,
): Setting[] {
  return definitionsOf(source).flatMap(({ kind, names, text, recipe, conditions }) => {
    const key = names.map((name) => `${kind} ${name}`).find((one) => keys.has(one));
    if (key === undefined) return [];
    const label = conditions === '' ? key : `${conditions}: ${key}`;
    return commandSettings(
      label,
      [text, ...recipe].filter((part) => part !== '').join(' && '),
      runsTests,
    );
  });
}

class Definitions {
  private readonly variables = new Map<string, Definition[]>();
  private readonly rules = new Map<string, Definition[]>();

  constructor(private readonly all: Definition[]) {
    for (const one of all.filter(({ kind }) => kind === 'variable'))
      index(this.variables, one.names, one);
    for (const one of all.filter(({ kind }) => kind === 'target'))
      index(this.rules, this.wordsOf(one.names.join(' ')), one);
  }

  reach(given: string[]): Omit<MakeCall, 'files'> {
    const goals = given.length > 0 ? given : [this.defaultGoal()];
    const everywhere = this.all.filter(
      ({ names, isExported }) => isExported || names.some((name) => GLOBAL.test(name)),
    );
    const reached = new Set([...goals.flatMap((goal) => this.rulesFor(goal)), ...everywhere]);
    const taken = new Set<Definition[]>();
    for (const definition of reached) {
      for (const namesakes of this.usedBy(definition)) {
        if (!taken.has(namesakes)) for (const used of namesakes) reached.add(used);
        taken.add(namesakes);
      }
    }

    const rules = [...reached].filter(({ kind }) => kind === 'target');
    const phony = new Set(this.rules.get('.PHONY')?.flatMap(({ text }) => this.wordsOf(text)));
    return {
      // The rule for one object file comes and goes with its source.
      keys: [...reached]
        .flatMap(({ kind, names }) => names.map((name) => `${kind} ${name}`))
        .filter((key) => !/\.o(?:bj)?$/.test(key)),
      commands: rules
        .flatMap(({ recipe }) => recipe)
        .map((line) => this.expand(line).replace(/^[-+@ ]+/, '')),
      unmarked: rules
        .flatMap(({ names }) => names)
        .filter((name) => /^[\w-]+$/.test(name) && !phony.has(name)),
    };
  }

  private usedBy({ kind, text, recipe, conditions }: Definition): Definition[][] {
    const references = [...[text, conditions, ...recipe].join(' ').matchAll(REFERENCE)];
    const prerequisites = kind === 'target' ? this.wordsOf(text) : [];
    return [
      ...references.map(([, name = '']) => this.variables.get(name) ?? []),
      ...prerequisites.map((name) => this.rules.get(name) ?? []),
    ];
  }

  private defaultGoal(): string {
    const chosen = this.variables.get('.DEFAULT_GOAL')?.at(-1)?.text;
    return chosen ?? [...this.rules.keys()].find((name) => !/^\.|%/.test(name)) ?? '';
  }

  private rulesFor(goal: string): Definition[] {
    const fits = (pattern: string): boolean => {
      const [start = '', end] = pattern.split('%');
      return end !== undefined && goal.startsWith(start) && goal.endsWith(end);
    };
    return (
      this.rules.get(goal) ?? [...this.rules].flatMap(([name, rules]) => (fits(name) ? rules : []))
    );
  }

  private wordsOf(text: string): string[] {
    return this.expand(text).match(/[^\s|]+/g) ?? [];
  }

  private expand(given: string): string {
    let text = given.replace(/\$[({]MAKE[)}]/g, 'make');
    let room = MAX_EXPANDED_LENGTH;
    for (let round = 0; round < MAX_EXPANSIONS && text.includes('$'); round++) {
      text = text.replace(/\$[({]([\w.-]+)[)}]/g, (whole, name: string) => {
        const values = room > 0 ? this.variables.get(name) : undefined;
        const value = values?.map((one) => one.text).join(' ') ?? whole;
        room -= value.length;
        return value;
      });
    }
    return text;
  }
}

function index(map: Map<string, Definition[]>, names: string[], definition: Definition): void {
  for (const name of names) if (!map.get(name)?.push(definition)) map.set(name, [definition]);
}
