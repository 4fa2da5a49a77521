const PLAIN_WORD = /^[\w@%+=:,./{}-]+$/;
/** Characters that are not seen, or that move or reorder what is. */
const HIDDEN = /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|[^\P{Zs} ]/gu;

/** A word as a person can check it: where it starts and ends, and each character in it. */
export function quoted(word: string): string {
  if (PLAIN_WORD.test(word)) return word;
  const spelled = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  return JSON.stringify(word).replace(HIDDEN, spelled);
}

export function commandLine(program: string, argv: string[]): string {
  return [program, ...argv].map(quoted).join(' ');
}

/** One labelled row of a prompt. */
export function rowOf([label, value]: string[]): string {
  return `  ${`${label}:`.padEnd(12)}${value}`;
}
