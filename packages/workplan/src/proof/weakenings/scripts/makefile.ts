/** Reads a Makefile far enough to say which of its lines a target depends on. */
import type { Setting } from '../settings.ts';
import { commandSettings } from './command-settings.ts';

const ASSIGNMENT = /^((?:(?:export|override|private) )*)([^\s:=?+!]+) ?(?:[:?+!]|::)?=(.*)/;
const RULE = /^((?:\$[({][^)}]*[)}]|[^:$])+)::?(.*)/;
const REFERENCE = /\$[({](?:call )?([\w.-]+)/g;
/** These bear on every recipe. */
const GLOBAL = /^(?:\.IGNORE|\.ONESHELL|\.SHELLFLAGS|\.DEFAULT|SHELL|(?:GNU)?MAKEFLAGS|MAKE|PATH)$/;
const MAX_EXPANSIONS = 4;
const MAX_EXPANDED_LENGTH = 16_384;

/** A rule with its recipe, an assignment, or an `include`. */
export interface Definition {
  kind: 'rule' | 'variable' | 'include';
  names: string[];
  /** The prerequisites, the value, or the files. */
  text: string;
  recipe: string[];
  /** The conditionals around it. */
  conditions: string;
  isExported?: boolean;
}

export function definitionsOf(source: string): Definition[] {
  const definitions: Definition[] = [];
  const conditions: string[] = [];
  let isInDefine = false;
  for (const raw of source.replace(/\\\n\s*/g, ' ').split('\n')) {
    const last = definitions.at(-1);
    const isRecipe = raw.startsWith('\t') && last?.kind === 'rule';
    const line = raw
      .replace(isRecipe ? /^\s*@?#.*|\s#[^'"]*$/ : /(?<!\\)#.*/, '')
      .replace(/\s+/g, ' ')
      .trim();
    if (line === '') continue;
    if (isInDefine && line === 'endef') isInDefine = false;
    else if (isInDefine || isRecipe) {
      const own = conditions.join(' ').slice(last?.conditions.length).trim();
      last?.recipe.push(`${own && `${own}: `}${line.replace(/^@ ?/, '')}`);
    } else if (/^ifn?(?:eq|def)\b/.test(line)) conditions.push(line);
    else if (/^else\b/.test(line)) conditions.push(`${conditions.pop()} ${line}`);
    else if (line === 'endif') conditions.pop();
    else {
      isInDefine = line.startsWith('define ');
      const definition = definitionOf(line);
      if (definition)
        definitions.push({ recipe: [], conditions: conditions.join(' '), ...definition });
    }
  }
  return definitions;
}

function definitionOf(
  line: string,
): (Omit<Definition, 'conditions' | 'recipe'> & { recipe?: string[] }) | undefined {
  const [first = '', ...rest] = line.split(' ');
  if (first === 'define') return { kind: 'variable', names: rest.slice(0, 1), text: '' };
  if (/^[-s]?include$/.test(first)) return { kind: 'include', names: [], text: rest.join(' ') };
  const [, modifiers = '', name, value = ''] = ASSIGNMENT.exec(line) ?? [];
  if (name)
    return {
      kind: 'variable',
      names: [name],
      text: value.trim(),
      isExported: modifiers.includes('export'),
    };
  if (first === 'export')
    return { kind: 'variable', names: rest, text: 'exported', isExported: true };
  const [, targets, after = ''] = RULE.exec(line) ?? [];
  if (!targets) return undefined;
  const [text = '', ...recipe] = after.split(';').map((part) => part.trim());
  return { kind: 'rule', names: targets.trim().split(' '), text, recipe };
}

/** The definitions of a Makefile and of those that it includes. */
export class Makefile {
  private readonly variables = new Map<string, Definition[]>();
  private readonly rules = new Map<string, Definition[]>();

  constructor(private readonly definitions: Definition[]) {
    const index = (map: Map<string, Definition[]>, name: string, definition: Definition): void => {
      if (!map.get(name)?.push(definition)) map.set(name, [definition]);
    };
    for (const one of definitions)
      if (one.kind === 'variable') for (const name of one.names) index(this.variables, name, one);
    for (const one of definitions)
      if (one.kind === 'rule')
        for (const name of this.wordsOf(one.names.join(' '))) index(this.rules, name, one);
  }

  get defaultGoal(): string {
    const chosen = this.variables.get('.DEFAULT_GOAL')?.at(-1)?.text;
    return chosen ?? [...this.rules.keys()].find((name) => !/^\.|%/.test(name)) ?? '';
  }

  isPhony(target: string): boolean {
    return (this.rules.get('.PHONY') ?? []).some(({ text }) => this.wordsOf(text).includes(target));
  }

  /** What the goals use, in the keys that `makeSettings` takes, and the commands that they run. */
  reach(goals: string[]): { keys: string[]; commands: string[] } {
    const everywhere = this.definitions.filter(
      ({ names, isExported }) => isExported || names.some((name) => GLOBAL.test(name)),
    );
    const reached = new Set([...goals.flatMap((goal) => this.rulesFor(goal)), ...everywhere]);
    const commands: string[] = [];
    for (const { kind, text, recipe, conditions } of reached) {
      const used = [...[text, conditions, ...recipe].join(' ').matchAll(REFERENCE)];
      const needed = kind === 'rule' ? this.wordsOf(text) : [];
      for (const [, name = ''] of used)
        for (const one of this.variables.get(name) ?? []) reached.add(one);
      for (const name of needed) for (const one of this.rules.get(name) ?? []) reached.add(one);
      if (kind === 'rule')
        commands.push(...recipe.map((line) => this.expand(line).replace(/^[-+@ ]+/, '')));
    }
    return {
      keys: [...reached].flatMap((one) =>
        one.names
          .filter((name) => one.kind !== 'rule' || !isObject(name))
          .map((name) => keyOf(one, name)),
      ),
      commands,
    };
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
    return this.expand(text)
      .split(/[\s|]+/)
      .filter((word) => word !== '');
  }

  private expand(given: string): string {
    let text = given.replace(/\$[({]MAKE[)}]/g, 'make');
    for (let round = 0; round < MAX_EXPANSIONS && text.includes('$'); round++) {
      let room = MAX_EXPANDED_LENGTH;
      text = text.replace(/\$[({]([\w.-]+)[)}]/g, (whole, name: string) => {
        const value =
          room > 0 &&
          this.variables
            .get(name)
            ?.map((one) => one.text)
            .join(' ');
        room -= (value || '').length;
        return value || whole;
      });
    }
    return text;
  }
}

export function makeSettings(source: string, keys: ReadonlySet<string>): Setting[] {
  return definitionsOf(source).flatMap((definition) => {
    const { kind, names, text, recipe, conditions } = definition;
    const name = names.find((one) => keys.has(keyOf(definition, one)));
    if (name === undefined) return [];
    const label = `${conditions && `${conditions}: `}${kind === 'rule' ? 'target' : 'variable'} ${name}`;
    return commandSettings(label, [text, ...recipe].filter((part) => part !== '').join(' ; '));
  });
}

function keyOf({ kind }: Definition, name: string): string {
  return `${kind} ${name}`;
}

/** The rule for one object file comes and goes with its source. */
function isObject(target: string): boolean {
  return /\.o(?:bj)?$/.test(target);
}
