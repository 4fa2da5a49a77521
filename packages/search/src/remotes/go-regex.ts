/**
 * Writes a pattern for Zoekt, from the parse of the hub's own engine, so that no class or flag is
 * left for Go to read in its own way. What Go cannot say is widened: the result matches on every
 * line that the pattern does, and perhaps on others.
 */
import type { Class, Hir, Repetition } from 'rregex';

/** Zoekt writes repeats out, so nested counts may multiply to no more than this. */
const MAX_COPIES = 200;
const MAX_EXACT_RANGES = 24;
const MAX_TWIN_TRIGRAMS = 256;
const MAX_BRANCHES = 64;
const MAX_SPELLINGS = 4;
/** Below here are the alphabets whose pairs of letters every version of Unicode agrees on. */
const END_OF_OLD_ALPHABETS = 0x590;
const LAST_CODE_POINT = 0x10ffff;
const TRIGRAM = 3;

const ANCHORS: Record<string, string> = {
  // Zoekt keeps a byte order mark as text. A `$` also brings the lines that it misses for their CRLF.
  Start: '^\\x{feff}?',
  StartLF: '^\\x{feff}?',
  End: '\\r?$',
  EndLF: '\\r?$',
};
const STARTS_WORD = /^Word(?:Start(?:Half)?)?(?:Unicode|Ascii)$/;
const ENDS_WORD = /^Word(?:End(?:Half)?)?(?:Unicode|Ascii)$/;

export interface GoPattern {
  /** A matching line has a match of one of these. */
  regexes: string[];
  /** The fewest characters in a match. */
  minLength: number;
}

/** One place of a literal. */
interface Letter {
  /** A small letter and its capital, or a single character. */
  usual: string[];
  /** Its other cases, such as the long s, which Zoekt's index does not take for the same letter. */
  twins: string[];
}

type Piece = { letters: Letter[]; isFolded: boolean } | { look: string } | { source: string };
type Range = [first: number, last: number];

export function goPatternOf(tree: Hir, multiline: boolean): GoPattern {
  const writer = new Writer(multiline);
  // Go would pull the common start out of the branches, and leave Zoekt no trigram to look up.
  const regexes = branchesOf(tree).map((branch) => {
    const pieces = writer.piecesOf(branch, MAX_COPIES);
    const isLiteral = pieces.length === 1 && 'letters' in (pieces[0] as Piece);
    const source = writer.join(pieces);
    // Zoekt forgets the flag of a bare literal. Any other match takes the rest of its line, so that it counts once.
    return isLiteral && minLengthOf(branch) >= TRIGRAM ? `(?:${source})+` : `${source}.*`;
  });
  return { regexes: [...regexes, ...writer.twinTrigrams], minLength: minLengthOf(tree) };
}

export function goLiteral(text: string): string {
  return text.replace(/[^\w]/gu, (character) => escaped(codeOf(character)));
}

class Writer {
  /** A match that has a twin in a literal also has one of these. */
  readonly twinTrigrams = new Set<string>();

  constructor(private readonly multiline: boolean) {}

  piecesOf(tree: Hir, copies: number): Piece[] {
    const pieces: Piece[] = [];
    for (const atom of this.atomsOf(tree, copies)) {
      const last = pieces.at(-1);
      if (last && 'letters' in last && 'letters' in atom && canJoin(last, atom)) {
        last.letters.push(...atom.letters);
        last.isFolded ||= atom.isFolded;
      } else pieces.push(atom);
    }
    return pieces.map((piece) =>
      'letters' in piece && !this.coverTwins(piece.letters)
        ? { source: piece.letters.map(classOfLetter).join('') }
        : piece,
    );
  }

  join(pieces: Piece[]): string {
    const sources = pieces.map((piece, at) => {
      if ('source' in piece) return piece.source;
      if ('letters' in piece) {
        const text = goLiteral(piece.letters.map(({ usual }) => usual[0]).join(''));
        return piece.isFolded ? `(?i:${text})` : text;
      }
      // Go knows only ASCII's word boundary. Beside an ASCII letter, Unicode's implies that one.
      const isBoundary =
        (STARTS_WORD.test(piece.look) && isWordAt(pieces[at + 1], 0)) ||
        (ENDS_WORD.test(piece.look) && isWordAt(pieces[at - 1], -1));
      return isBoundary ? '\\b' : (ANCHORS[piece.look] ?? '');
    });
    return sources.join('');
  }

  private write(tree: Hir, copies: number): string {
    return this.join(this.piecesOf(tree, copies));
  }

  private atomsOf({ kind }: Hir, copies: number): Piece[] {
    switch (kind['@variant']) {
      case 'Empty':
        return [];
      case 'Look':
        return [{ look: kind['@values'][0]['@variant'] }];
      case 'Literal':
        return charactersOf(kind['@values'][0]['@values'][0]).map((character) => ({
          letters: [{ usual: [character], twins: [] }],
          isFolded: false,
        }));
      case 'Class': {
        const ranges = rangesOf(kind['@values'][0]);
        const letter = letterOf(ranges);
        return [letter ? { letters: [letter], isFolded: true } : { source: this.classOf(ranges) }];
      }
      case 'Capture':
        return this.atomsOf(kind['@values'][0].sub, copies);
      case 'Concat':
        return kind['@values'][0].flatMap((part) => this.atomsOf(part, copies));
      case 'Repetition':
        return [{ source: this.repetitionOf(kind['@values'][0], copies) }];
      case 'Alternation': {
        const branches = kind['@values'][0].map((branch) => this.write(branch, copies));
        return [{ source: `(?:${branches.join('|')})` }];
      }
    }
  }

  private repetitionOf({ min, max, sub }: Repetition, copies: number): string {
    const least = Math.min(min, copies);
    const most = typeof max === 'number' && max <= copies ? max : undefined;
    const inner = this.write(sub, Math.floor(copies / Math.max(1, most ?? least)));
    return `(?:${inner}){${least},${most ?? ''}}`;
  }

  private classOf(given: Range[]): string {
    const ascii = given.filter(([first]) => first < 0x80);
    const isLarge = given.length > MAX_EXACT_RANGES && given.some(([, last]) => last >= 0x80);
    const widened: Range[] = isLarge ? [...ascii, [0x80, LAST_CODE_POINT]] : given;
    const members = (this.multiline ? widened : widened.flatMap(withoutLineFeed)).map(
      ([first, last]) => `${escaped(first)}-${escaped(last)}`,
    );
    // No text file has a NUL. It keeps Go from making a literal of a class such as `[ßẞ]`, in which Zoekt misses one case.
    return `[\\x00${members.join('')}]`;
  }

  /** Gives false if the letters must be written as classes instead, which Zoekt cannot look up. */
  private coverTwins(letters: Letter[]): boolean {
    if (letters.every(({ twins }) => twins.length === 0)) return true;
    if (letters.length < TRIGRAM) return false;
    const trigrams = letters.flatMap(({ twins }, at) => {
      const start = Math.min(at, letters.length - TRIGRAM);
      const choices = letters
        .slice(start, start + TRIGRAM)
        .map((letter, offset) => (start + offset === at ? twins : spellingsOf(letter)));
      return choices.reduce((texts, next) =>
        texts.flatMap((text) => next.map((end) => text + end)),
      );
    });
    if (this.twinTrigrams.size + trigrams.length > MAX_TWIN_TRIGRAMS) return false;
    for (const trigram of trigrams) this.twinTrigrams.add(goLiteral(trigram));
    return true;
  }
}

function branchesOf(tree: Hir): Hir[] {
  const { kind } = tree;
  if (kind['@variant'] === 'Capture') return branchesOf(kind['@values'][0].sub);
  const isSplit = kind['@variant'] === 'Alternation' && kind['@values'][0].length <= MAX_BRANCHES;
  return isSplit ? kind['@values'][0] : [tree];
}

function minLengthOf({ kind }: Hir): number {
  switch (kind['@variant']) {
    case 'Empty':
    case 'Look':
      return 0;
    case 'Class':
      return 1;
    case 'Literal':
      return charactersOf(kind['@values'][0]['@values'][0]).length;
    case 'Capture':
      return minLengthOf(kind['@values'][0].sub);
    case 'Repetition':
      return kind['@values'][0].min * minLengthOf(kind['@values'][0].sub);
    case 'Concat':
      return kind['@values'][0].reduce((sum, part) => sum + minLengthOf(part), 0);
    case 'Alternation':
      return Math.min(...kind['@values'][0].map(minLengthOf));
  }
}

/** A literal ignores case as a whole, so a letter whose case counts cannot join one that does. */
function canJoin(...literals: { letters: Letter[]; isFolded: boolean }[]): boolean {
  const hasExactCase = literals.some(
    ({ letters, isFolded }) =>
      !isFolded && letters.some(({ usual }) => /\p{Cased}/u.test(usual[0] as string)),
  );
  return !hasExactCase || literals.every(({ isFolded }) => !isFolded);
}

/** The letter whose cases a class holds, as the engine makes one for each letter when case is ignored. */
function letterOf(ranges: Range[]): Letter | undefined {
  if (ranges.reduce((sum, [first, last]) => sum + last - first + 1, 0) > MAX_SPELLINGS)
    return undefined;
  const [capital = '', ...others] = ranges.flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, offset) => String.fromCodePoint(first + offset)),
  );
  const small = capital.toLowerCase();
  const twins = others.filter((other) => other !== small);
  const isLetter =
    others.includes(small) &&
    small.toUpperCase() === capital &&
    codeOf(small) < END_OF_OLD_ALPHABETS &&
    twins.every((twin) => codeOf(twin) >= 0x80);
  return isLetter ? { usual: [small, capital], twins } : undefined;
}

function spellingsOf({ usual, twins }: Letter): string[] {
  return [...usual, ...twins];
}

function classOfLetter(letter: Letter): string {
  return `[${goLiteral(spellingsOf(letter).join(''))}]`;
}

function isWordAt(piece: Piece | undefined, at: 0 | -1): boolean {
  return !!piece && 'letters' in piece && /^\w$/.test(piece.letters.at(at)?.usual[0] ?? '');
}

function withoutLineFeed([first, last]: Range): Range[] {
  const sides: Range[] = [
    [first, Math.min(last, 0x09)],
    [Math.max(first, 0x0b), last],
  ];
  return sides.filter(([from, to]) => from <= to);
}

function rangesOf(characterClass: Class): Range[] {
  return characterClass['@values'][0].ranges.map(({ start, end }) => [codeOf(start), codeOf(end)]);
}

function charactersOf(bytes: Uint8Array): string[] {
  return [...Buffer.from(bytes).toString()];
}

function codeOf(character: string | number): number {
  return typeof character === 'number' ? character : (character.codePointAt(0) ?? 0);
}

function escaped(code: number): string {
  return `\\x{${code.toString(16)}}`;
}
