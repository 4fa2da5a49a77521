/** A grammar reads `#if` only around whole declarations or statements. This blanks out the others. */
import { blanks } from './grammar-rules.ts';

const DIRECTIVE = /^[ \t]*#[ \t]*(if|el|endif)\w*(?:\\\n|[^\n])*/gm;
/** Comments, strings and the preprocessor's lines, whose brackets do not count. */
const NOT_CODE =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|"(?:\\.|[^"\\\n]){0,2000}"|'(?:\\.|[^'\\\n]){1,8}'|^[ \t]*#[ \t]*(?:if|el|end|define|undef|include|pragma|region|error|warning|nullable|line)(?:\\\n|[^\n])*/gm;
const ENDS_WHOLE = /^[;}\]]?$/;
const STARTS_WHOLE = /^[;{}\]:)]?$/;
const STARTS_DECLARATION = /^[\w[@]?$/;
/** These go on with the statement before them. */
const CLAUSE = /^(?:else|catch|finally|case)\b/;
const MAX_GAP = 2000;
const MAX_NESTING = 32;

interface Directive {
  start: number;
  end: number;
}

/** With `all`, for a grammar that reads no `#if` well. No character moves. */
export function withoutConditionals(text: string, which: 'all' | 'broken'): string {
  if (!/^[ \t]*#[ \t]*if/m.test(text)) return text;
  const code = text.replace(NOT_CODE, (found) =>
    /^["']/.test(found) ? '0'.repeat(found.length) : blanks(found),
  );
  const blanked = conditionalsIn(text).flatMap((directives) => {
    const [first, last] = [directives[0] as Directive, directives.at(-1) as Directive];
    const branches = directives
      .slice(1)
      .map(({ start }, at) => code.slice(directives[at]?.end, start).trim());
    const isBalanced = branches.every(hasBalancedBrackets);
    const isWhole = isBalanced && branches.every((branch) => ENDS_WHOLE.test(branch.slice(-1)));
    const before = code.slice(Math.max(0, first.start - MAX_GAP), first.start).trimEnd();
    const after = code.substr(last.end, MAX_GAP).trimStart();
    const areBodies = branches[0]?.startsWith('{') ?? false;
    const startsWhole = !areBodies && STARTS_WHOLE.test(before.slice(-1));
    const isClause = [branches[0] ?? '', after].some((each) => CLAUSE.test(each));
    if (which === 'broken' && isWhole && startsWhole && !isClause) return [];
    // Two heads of one method, or two forms of one expression, cannot both be read.
    const next = after.charAt(0);
    const goesOn = next === '{' || (which === 'broken' && !STARTS_DECLARATION.test(next));
    const isList = branches.every((branch) => branch.endsWith(','));
    const areRivals = !isBalanced || areBodies || (!isWhole && !isList && goesOn);
    return areRivals
      ? [first, { start: (directives[1] as Directive).start, end: last.end }]
      : directives;
  });

  let result = '';
  for (const { start, end } of blanked.sort((left, right) => left.start - right.start)) {
    result += text.slice(result.length, start);
    result += blanks(text.slice(result.length, end));
  }
  return result + text.slice(result.length);
}

/** The directives of each conditional, from its `#if` to its `#endif`, without their comments. */
function conditionalsIn(text: string): Directive[][] {
  const open: Directive[][] = [];
  const closed: Directive[][] = [];
  for (const { 0: line, 1: word, index: start } of text.matchAll(DIRECTIVE)) {
    if (word === 'if' && open.push([]) > MAX_NESTING) return [];
    open.at(-1)?.push({ start, end: start + line.search(/\/[*/]|$/) });
    if (word === 'endif') closed.push(...open.splice(-1));
  }
  return closed;
}

function hasBalancedBrackets(code: string): boolean {
  let depth = 0;
  for (const [bracket] of code.matchAll(/[{(})]/g)) depth += '{('.includes(bracket) ? 1 : -1;
  return depth === 0;
}
