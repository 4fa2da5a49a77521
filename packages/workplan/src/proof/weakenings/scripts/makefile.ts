/** Splits a Makefile into its rules and variables, without its comments and layout. */

const ASSIGNMENT = /^(?:(?:export|override|private) )*([^\s:=?+!]+) ?(?:[:?+!]|::)?=(.*)/;

/** A rule with its recipe, an assignment, or an `include`. */
export interface Definition {
  kind: 'target' | 'variable' | 'include';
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
    const isRecipe = raw.startsWith('\t') && last?.kind === 'target';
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
      if (definition) definitions.push({ ...definition, conditions: conditions.join(' ') });
    }
  }
  return definitions;
}

function definitionOf(line: string): Omit<Definition, 'conditions'> | undefined {
  const [first = '', ...rest] = line.split(' ');
  const variable = (names: string[], text: string): Omit<Definition, 'conditions'> => {
    const isExported = /^(?:override )?export /.test(line);
    return { kind: 'variable', names, text: text.trim(), recipe: [], isExported };
  };
  if (first === 'define') return variable(rest.slice(0, 1), '');
  if (/^[-s]?include$/.test(first))
    return { kind: 'include', names: [], text: rest.join(' '), recipe: [] };
  const [, name, value = ''] = ASSIGNMENT.exec(line) ?? [];
  if (name) return variable([name], value);
  if (first === 'export') return variable(rest, 'exported');
  // The colon of a reference such as `$(SOURCES:.c=.o)` ends no list of targets.
  const colon = line
    .replace(/\$[({][^(){}]*[)}]/g, (whole) => ' '.repeat(whole.length))
    .indexOf(':');
  if (colon < 1) return undefined;
  const [text = '', ...recipe] = line
    .slice(colon)
    .replace(/^:+/, '')
    .split(';')
    .map((part) => part.trim());
  return { kind: 'target', names: line.slice(0, colon).trim().split(' '), text, recipe };
}
