/**
 * Estimates how many files use each file and symbol. It matches names, and the words of an import
 * with those of a path, which is far cheaper than resolving every name. What fits two files equally
 * counts for neither.
 */

import { posix } from 'node:path';
import { foldersUpFrom } from '@repohub/core';
import { Pacer } from '@repohub/core/files';
import { endsWith } from '../languages/import-rules.ts';
import type { Language } from '../languages/language.ts';
import { languageOf } from '../languages/languages.ts';
import { type FileUses, hashOf, isParsed, UNIMPORTED } from './file-uses.ts';
import type { MapFile } from './map-file.ts';

/** Of a name that more files offer, only those in the likeliest folders are compared. */
const MAX_CANDIDATES = 40;
/** An import that starts from the importer's own place, or from an alias for its project. */
const RELATIVE = /^(?:\.|[@~#$]\/|(?:crate|super|self)(?:::|$))/;
const SOURCE_ROOT = /^$|(?:^|\/)(?:src|lib)$/;
/** The place among a file's symbols that stands for the file itself. */
const WHOLE_FILE = -1;

export interface UseCount {
  /** How many other files use it. */
  users: number;
  /** The same for each of its symbols that has any, by its place in `keys`. */
  symbolUsers: Map<number, number>;
}

/** A file of code, with the names by which an import may mean it. */
interface Node {
  file: MapFile;
  language: Language;
  folder: string;
  depth: number;
  module: string;
  packageWords?: string[];
  words?: Set<string>;
  count?: UseCount;
}

interface Offer {
  node: Node;
  symbol: number;
}

interface Origin {
  text: string;
  folder: string;
  words: string[];
  isRelative: boolean;
  importer: Node;
}

/** Of a sample only imports count, since the file that really offers a name is seldom in it. */
export async function countUses(
  files: MapFile[],
  isSample: boolean,
): Promise<Map<string, UseCount>> {
  const counter = new UseCounter(isSample);
  const pacer = new Pacer();
  for (const file of files) {
    counter.add(file);
    if (pacer.isDue()) await pacer.rest();
  }
  for (const node of counter.nodes) {
    if (node.file.uses) counter.countUsesBy(node, node.file.uses);
    if (pacer.isDue()) await pacer.rest();
  }
  return new Map(counter.nodes.flatMap(({ file, count }) => (count ? [[file.path, count]] : [])));
}

class UseCounter {
  readonly nodes: Node[] = [];
  private readonly offers = new Map<number, Offer[]>();
  private readonly packageNames = new Map<string, string>();
  /** The folders that are themselves a module, as with an `__init__.py`. */
  private readonly moduleFolders = new Set<string>();

  constructor(private readonly isSample: boolean) {}

  add(file: MapFile): void {
    const { path, uses } = file;
    const folder = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    if (uses?.packageName) this.packageNames.set(folder, uses.packageName);
    const language = languageOf(path);
    if (!language || !isParsed(path)) return;

    const module = language.imports?.moduleOf(path) ?? path;
    const node: Node = { file, language, folder, depth: path.split('/').length, module };
    this.nodes.push(node);
    if (module === folder) this.moduleFolders.add(folder);
    const offer = (name: number, symbol: number): void => {
      if (!this.offers.get(name)?.push({ node, symbol })) this.offers.set(name, [{ node, symbol }]);
    };
    // Where a folder is the module, an import says nothing of its files.
    if (module !== folder || language.imports?.reach !== 'folder')
      offer(hashOf(posix.basename(module)), WHOLE_FILE);
    uses?.names.forEach(offer);
  }

  countUsesBy(user: Node, { taken, wildcards }: FileUses): void {
    const opened = wildcards.map((text) => originOf(text, user));
    const used = new Set<Offer>();
    for (const [text, names] of taken) {
      if (text === UNIMPORTED && this.isSample) continue;
      const origin = text === UNIMPORTED ? undefined : originOf(text, user);
      const fitOf = (offer: Offer): number =>
        origin ? this.fitOf(origin, offer.node) : this.unimportedFitOf(user, opened, offer);
      for (const name of names) {
        const offer = this.choose(user, name, origin, fitOf);
        if (offer && offer.node !== user) used.add(offer);
      }
    }
    const counted = new Set<Node>();
    for (const { node, symbol } of used) {
      node.count ??= { users: 0, symbolUsers: new Map() };
      if (!counted.has(node)) node.count.users++;
      counted.add(node);
      const { symbolUsers } = node.count;
      if (symbol !== WHOLE_FILE) symbolUsers.set(symbol, (symbolUsers.get(symbol) ?? 0) + 1);
    }
  }

  private choose(
    user: Node,
    name: number,
    origin: Origin | undefined,
    fitOf: (offer: Offer) => number,
  ): Offer | undefined {
    const offers = this.offers.get(name) ?? [];
    let best: Offer | undefined;
    let bestScore = 0;
    let isTied = false;
    for (const offer of offers) {
      const { file, folder } = offer.node;
      const isLikely = folder === user.folder || (origin && folder.endsWith(origin.folder));
      if (offers.length > MAX_CANDIDATES && !isLikely) continue;
      const isAside = file.role === 'test' || file.role === 'example';
      const isOutOfReach =
        user.file.role === 'vendored'
          ? file.role !== 'vendored'
          : isAside && user.file.role === 'source';
      const fit = isOutOfReach ? 0 : fitOf(offer);
      if (fit === 0) continue;
      // The import decides first, then nearness, then a body over its prototype, and last the shorter path.
      const isBody = offer.symbol !== WHOLE_FILE && !file.uses?.declared.includes(offer.symbol);
      const closeness = nearnessOf(user.folder, folder) * 2 + Number(isBody);
      const score = fit * 1000 + closeness + 1 / (1 + offer.node.depth);
      if (score === bestScore && offer.node !== best?.node) isTied = true;
      if (score > bestScore) [best, bestScore, isTied] = [offer, score, false];
    }
    return isTied ? undefined : best;
  }

  /** Zero if the import cannot mean the file. */
  private fitOf(origin: Origin, node: Node): number {
    const { text, words, isRelative } = origin;
    if (text === node.module && text.includes('/')) return words.length + 2;
    // Where a module is its file, as in C, an import gives the end of the path.
    if (node.module === node.file.path) return endsWith(node.module, text) ? words.length + 1 : 0;
    const own = this.wordsOf(node);
    const matched = words.reduce((sum, word) => sum + Number(own.has(word)), 0);
    if (matched === 0 && node.file.role !== 'source') return 0;
    const packageOf = (each: Node): string => this.packageWordsOf(each).join();
    if (isRelative) return packageOf(node) === packageOf(origin.importer) ? matched + 1 : 0;
    // One word of a long name may be that of a vendor, or of a folder that is built.
    const fits = matched >= words.length - Number(words.length > 2) && own.has(words.at(-1) ?? '');
    return fits && (words.length > 1 || this.isOutermost(origin, node)) ? matched + 1 : 0;
  }

  private unimportedFitOf(user: Node, opened: Origin[], { node, symbol }: Offer): number {
    const { imports } = user.language;
    if (symbol === WHOLE_FILE || node.language.imports !== imports) return 0;
    if (!imports?.reach) return 1;
    if (imports.reach === 'folder' && node.folder === user.folder) return 1;
    const isOpened = (origin: Origin): boolean =>
      this.wordsOf(node).has(origin.words.at(-1) ?? '') && this.fitOf(origin, node) > 0;
    return Number(opened.some(isOpened));
  }

  /** A lone name, as in `import json`, means a package and not some `app/json.py` inside one. */
  private isOutermost({ text, words, importer }: Origin, node: Node): boolean {
    if (this.packageWordsOf(node).join() === words.join()) return true;
    const parts = node.module.split('/');
    const around = parts.slice(0, parts.indexOf(text)).join('/');
    const isSearched =
      SOURCE_ROOT.test(around) || this.packageNames.has(around) || around === importer.folder;
    return parts.includes(text) && isSearched && !this.moduleFolders.has(around);
  }

  private wordsOf(node: Node): Set<string> {
    node.words ??= new Set([...wordsIn(node.module), ...this.packageWordsOf(node)]);
    return node.words;
  }

  private packageWordsOf(node: Node): string[] {
    node.packageWords ??= wordsIn(
      foldersUpFrom(`/${node.folder}`)
        .map((folder) => this.packageNames.get(folder.slice(1)))
        .find(Boolean) ?? '',
    );
    return node.packageWords;
  }
}

function originOf(text: string, importer: Node): Origin {
  return {
    text,
    folder: posix.dirname(text),
    words: wordsIn(text),
    isRelative: RELATIVE.test(text),
    importer,
  };
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** How many folders two paths share, and one more if they are the same. */
function nearnessOf(left: string, right: string): number {
  const [first, second] = [`${left}/`, `${right}/`];
  let shared = 0;
  for (let at = 0; at < first.length && first[at] === second[at]; at++)
    if (first[at] === '/') shared++;
  return shared + Number(left === right);
}
