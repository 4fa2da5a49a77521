import { extensionOf } from '../languages/languages.ts';
import { isTestNamed, keyEndsWith, nameParts } from '../symbols/chunk-keys.ts';
import { type Chunk, definesName } from '../symbols/outline.ts';
import { wordsOfName } from '../symbols/test-names.ts';

export const CHANNELS = ['exact', 'prefix', 'substring'] as const;

export type Channel = (typeof CHANNELS)[number];

export interface SymbolQuery {
  /** A name, which may be qualified, as in `Cart.add`. */
  text: string;
  allowsPart: boolean;
  caseSensitive: boolean;
  kind?: string;
  extensions?: string[];
}

export interface SymbolHit {
  path: string;
  chunk: Chunk;
  channel: Channel;
}

/** Each costs a search, and spares parsing the files that lack it. */
const MAX_SOUGHT_WORDS = 6;

/** Other tools' words for our kinds. */
const KIND_NAMES = new Map(
  Object.entries({
    func: 'function',
    type: 'typealias',
    typedef: 'typealias',
    alias: 'typealias',
    constant: 'const',
    var: 'variable',
    member: 'field',
    property: 'field',
    namespace: 'module',
    heading: 'section',
  }),
);

export function lastNameIn(text: string): string {
  return nameParts(text).at(-1) ?? text;
}

export class SymbolMatcher {
  private readonly text: string;
  private readonly parts: string[];

  constructor(readonly query: SymbolQuery) {
    this.text = this.fold(query.text);
    this.parts = nameParts(this.text);
  }

  /** Every file that has a match holds each of these texts. */
  get mention(): { texts: string[]; caseSensitive: boolean } {
    const { text, caseSensitive } = this.query;
    // Ruby's `attr_writer :note` defines `note=`.
    if (!this.asksForTests)
      return { texts: [lastNameIn(text).replace(/(?<=\w)=$/, '')], caseSensitive };
    const words = wordsOfName(text)
      .split(' ')
      .sort((left, right) => right.length - left.length);
    return { texts: [...new Set(words)].slice(0, MAX_SOUGHT_WORDS), caseSensitive: false };
  }

  private get asksForTests(): boolean {
    return this.query.kind !== undefined && this.wantsKind('Test');
  }

  wantsFile(path: string): boolean {
    return this.query.extensions?.includes(extensionOf(path)) ?? true;
  }

  wantsKind(kind: string): boolean {
    return this.query.kind === undefined || usualKind(this.query.kind) === usualKind(kind);
  }

  channelOfName(given: string): Channel | undefined {
    const name = this.fold(given);
    if (name === this.text) return 'exact';
    if (!this.query.allowsPart || !name.includes(this.text)) return undefined;
    return name.startsWith(this.text) ? 'prefix' : 'substring';
  }

  channelOf(chunk: Chunk): Channel | undefined {
    if (chunk.kind === 'Test') return this.channelOfTest(chunk);
    if (!definesName(chunk) || !this.wantsKind(chunk.kind)) return undefined;
    const isMeant =
      this.fold(chunk.name) === this.parts.at(-1) && keyEndsWith(this.fold(chunk.key), this.parts);
    return isMeant ? 'exact' : this.channelOfName(chunk.name);
  }

  /** A title defines nothing, so a query for a definition gets a test only if it asks for one. */
  private channelOfTest(test: Chunk): Channel | undefined {
    if (this.asksForTests)
      return isTestNamed(test, this.text) ? 'exact' : this.channelOfName(test.name);
    return this.query.allowsPart && this.wantsKind(test.kind)
      ? this.channelOfName(test.name)
      : undefined;
  }

  private fold(text: string): string {
    return this.query.caseSensitive ? text : text.toLowerCase();
  }
}

function usualKind(given: string): string {
  const kind = given.toLowerCase().replace(/[\s_-]/g, '');
  return KIND_NAMES.get(kind) ?? kind;
}
