import { extensionOf } from '../languages/languages.ts';
import { keyEndsWith, nameParts } from '../symbols/chunk-keys.ts';
import { type Chunk, definesName } from '../symbols/outline.ts';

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

/** Every file that defines a match must hold this name. */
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
    if (!definesName(chunk) || !this.wantsKind(chunk.kind)) return undefined;
    const isMeant =
      this.fold(chunk.name) === this.parts.at(-1) && keyEndsWith(this.fold(chunk.key), this.parts);
    return isMeant ? 'exact' : this.channelOfName(chunk.name);
  }

  private fold(text: string): string {
    return this.query.caseSensitive ? text : text.toLowerCase();
  }
}

function usualKind(given: string): string {
  const kind = given.toLowerCase().replace(/[\s_-]/g, '');
  return KIND_NAMES.get(kind) ?? kind;
}
