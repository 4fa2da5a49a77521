/** The grammar sees only tokens in a macro's brackets. This rewrites the macros that hold items. */
import { blanks, closingBracket } from './grammar-rules.ts';
import { MACRO_STAND_IN } from './rust-paths.ts';

const ITEM_WORD = String.raw`(?:pub|fn|impl|struct|enum|mod|use|trait|const|static|type|unsafe|async|extern|macro_rules)\b`;
const GAP = String.raw`(?:\s|//.*\n){0,400}`;
/** A macro whose braces hold items. Its name is at least as long as the `mod m_` that replaces it. */
const ITEM_MACRO = new RegExp(
  String.raw`^( {0,4})(?!quote)([\w:]{5,80}!)(?= ?\{\s{1,200}(?:#!?\[|//|${ITEM_WORD}))`,
  'gm',
);
/** A macro such as `cfg_if!`, up to the brace of its first branch. That holds items, and not statements. */
const BRANCHING_MACRO = new RegExp(
  String.raw`^[ \t]*[\w:]{1,80}! ?\{${GAP}if #\[cfg[^{}]{1,1000}\{(?=${GAP}(?:\}|#\[|\w+! ?\{|${ITEM_WORD}))`,
  'gm',
);
const NEXT_BRANCH = /\}(?:\s|\/\/.*\n){0,400}(?:else(?: if #\[cfg[^{}]{1,1000}|\s{0,80})\{|\};?)/y;
/** `thread_local!(static …);` */
const STATIC_IN_BRACKETS = /^([ \t]*[\w:]{1,80}!\()((?:pub\S* )?static [^;]{1,1000}?)(?:; ?)?\);/gm;
/** `lazy_static!` adds a word. */
const STATIC_REF = /(?<=\bstatic )ref(?= \w+ ?:)/g;
/** `bitflags!` gives a struct the type of its bits, and constants with no type. */
const FLAGS = /(?<=\bstruct \w{1,80})(: ?\w{1,80} ?\{)([^{}]{0,8000}\})/g;
const MAX_BRANCHING_MACROS = 200;

/** No character moves. */
export function withMacrosAsItems(text: string): string {
  return withoutBranches(text)
    .replace(STATIC_IN_BRACKETS, asStatic)
    .replace(STATIC_REF, blanks)
    .replace(FLAGS, asConstants)
    .replace(
      ITEM_MACRO,
      (_, indent: string, macro: string) => indent + `mod ${MACRO_STAND_IN}`.padEnd(macro.length),
    );
}

function asStatic(call: string, head: string, item: string): string {
  return `${(blanks(head) + item).padEnd(call.length - 1)};`;
}

/** The struct ends at its name, and each flag follows it as `const READ:_;`. */
function asConstants(_: string, head: string, body: string): string {
  const flags = body
    .slice(0, -1)
    .replace(/(?<=\bconst \w+) = [^;\n]+/g, (value) => ':_'.padEnd(value.length));
  return `${';'.padEnd(head.length)}${flags} `;
}

/** The items of all branches stay, as if they stood in the macro's place. */
function withoutBranches(given: string): string {
  let text = given;
  const blankOut = (start: number, { length }: string): number => {
    const end = start + length;
    text = text.slice(0, start) + blanks(text.slice(start, end)) + text.slice(end);
    return end;
  };
  const macros = [...given.matchAll(BRANCHING_MACRO)].slice(0, MAX_BRANCHING_MACROS);
  for (const { 0: head, index } of macros) {
    let [start, joint]: [number, string | undefined] = [index, head];
    while (joint?.endsWith('{')) {
      start = closingBracket(given, blankOut(start, joint) - 1);
      NEXT_BRANCH.lastIndex = start;
      joint = NEXT_BRANCH.exec(given)?.[0];
    }
    if (joint) blankOut(start, joint);
  }
  return text;
}
