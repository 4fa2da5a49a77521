/** All that the index keeps of one file. It depends on nothing but the file's path and text. */

import path from 'node:path';
import { CHUNK_KINDS, type Chunk, definesName, type Outline } from '../symbols/outline.ts';
import { cutIntoPassages, type Passage } from '../symbols/passages.ts';
import type { SourceText } from '../symbols/source-text.ts';
import { namesOfTest } from '../symbols/test-names.ts';
import { bodyTermsOf } from './body-terms.ts';
import { PassageRoles, ROLES } from './roles.ts';
import {
  asTestName,
  definitionTerm,
  FIELD,
  type Field,
  identifiersIn,
  termOf,
  wordsOf,
} from './terms.ts';

/** The numbers of each chunk. `passage` is the one in which its name stands. */
export const CHUNK = { kind: 0, isDeclaration: 1, line: 2, startLine: 3, endLine: 4, passage: 5 };
export const CHUNK_WIDTH = 6;
/** The numbers of each passage. `length` counts its words. */
export const PASSAGE = { chunk: 0, length: 1, role: 2 };
export const PASSAGE_WIDTH = 3;

/** A posting is the index of a passage or chunk, followed by a value of this many bits. */
export const VALUE_BITS = 8;
export const MAX_VALUE = 255;
/** The value of a word that only stands around a name: in a folder, or in the enclosing symbol. */
export const SURROUNDING = 0;

const NAME_MARK = '\x01';
const NAMED_FOLDERS = 3;
const SOURCE_FOLDER = /^(?:src|lib|[Ss]ources?)$/;
/** A file with such a name takes its folder's name as its title. */
const FOLDER_ENTRY = /^(?:index|mod|lib|__init__|package-info)$/;
/** Guesses at definitions in languages that have no parser here. */
const DEFINITION_HINT =
  /^[ \t]{0,40}(?:\w{1,20} ){0,4}(?:class|struct|interface|enum|trait|object|protocol|fun|func|fn|function|defp?|defmodule|module|type|message|service) (\w[\w.]{0,100})/gm;

export interface FileTerms {
  chunks: Uint32Array;
  names: string[];
  labels: string[];
  passages: Uint32Array;
  /** `terms[n]` has `postings[n]`. */
  terms: Uint32Array;
  postings: Uint32Array;
}

/** For a file with no text. */
export const NO_TERMS: FileTerms = {
  chunks: new Uint32Array(),
  names: [],
  labels: [],
  passages: new Uint32Array(),
  terms: new Uint32Array(),
  postings: new Uint32Array(),
};

export function termsOfFile(file: string, source: SourceText, outline: Outline): FileTerms {
  const { chunks, passages } = cutIntoPassages(source, outline);
  const roles = new PassageRoles(file, source, outline);
  const list = new PostingList();
  const passageRows = new Uint32Array(passages.length * PASSAGE_WIDTH);
  const passageOfLine = new Uint32Array(source.lineCount + 1);

  passages.forEach((passage, index) => {
    const symbol = outline.symbols[passage.chunk];
    const length = list.addBody(passage, index);
    if (symbol) {
      const around = outline.symbols[symbol.parent]?.name ?? ownerIn(symbol.qualifiedName);
      list.addName(symbol.name, around, FIELD.name, index);
    } else if (outline.symbols.length === 0 && roles.ofFile === 'source') {
      const hints = [...passage.text.matchAll(DEFINITION_HINT)].map(([, name]) => name as string);
      for (const name of hints)
        list.add(definitionTerm(name.replace(/.*\./, '')), passage.chunk, 0);
      if (hints[0]) list.addName(hints[0], '', FIELD.name, index);
    }
    const role = ROLES.indexOf(roles.of(passage, symbol));
    passageRows.set([passage.chunk, length, role], index * PASSAGE_WIDTH);
    for (const line of passage.lines) passageOfLine[line] = index;
  });

  const chunkRows = new Uint32Array(chunks.length * CHUNK_WIDTH);
  chunks.forEach((chunk, index) => {
    chunkRows.set(rowOf(chunk, passageOfLine[chunk.line] ?? 0), index * CHUNK_WIDTH);
    if (definesName(chunk)) list.add(definitionTerm(chunk.name), index, 0);
    for (const name of chunk.kind === 'Test' ? namesOfTest(chunk.key) : [])
      list.add(definitionTerm(asTestName(name)), index, 0);
  });
  const { title, folders } = titleOf(file);
  list.addName(title, folders, FIELD.path, 0);

  return {
    chunks: chunkRows,
    names: chunks.map((chunk) => (definesName(chunk) || chunk.kind === 'Test' ? chunk.name : '')),
    labels: chunks.map(labelOf),
    passages: passageRows,
    terms: new Uint32Array(list.terms),
    postings: new Uint32Array(list.postings),
  };
}

/** What a file is called, and the folders around that: the nearest, and its package's in a monorepo. */
export function titleOf(file: string): { title: string; folders: string } {
  const all = path.dirname(file).split('/');
  const names = all.filter((name) => !SOURCE_FOLDER.test(name) && name !== '.');
  const stem = path.basename(file, path.extname(file));
  const title = (FOLDER_ENTRY.test(stem) && names.pop()) || stem;
  const packageName = all[all.findIndex((name) => SOURCE_FOLDER.test(name)) - 1];
  const folders = new Set([packageName ?? [], names.slice(-NAMED_FOLDERS)].flat());
  return { title, folders: [...folders].join(' ') };
}

function ownerIn(qualifiedName: string): string {
  return qualifiedName.split('.').at(-2) ?? '';
}

function rowOf(chunk: Chunk, passage: number): number[] {
  const { kind, isDeclaration, line, startLine, endLine } = chunk;
  return [CHUNK_KINDS.indexOf(kind), Number(isDeclaration), line, startLine, endLine, passage];
}

class PostingList {
  readonly terms: number[] = [];
  readonly postings: number[] = [];

  add(term: number, unit: number, value: number): void {
    // As signed numbers, terms fit V8's small integers.
    this.terms.push(term | 0);
    this.postings.push((unit << VALUE_BITS) | Math.min(value, MAX_VALUE));
  }

  /** A posting's value is how often the passage has the word. Returns the number of words. */
  addBody({ text }: Passage, unit: number): number {
    const { terms, counts, wordCount } = bodyTermsOf(text);
    for (let at = 0; at < terms.length; at++)
      this.add(terms[at] as number, unit, counts[at] as number);
    return wordCount;
  }

  /** A posting's value is the name's number of words, which tells how much of it matched. */
  addName(name: string, around: string, field: Field, unit: number): void {
    const values = new Map<string, number>();
    for (const identifier of identifiersIn(around)) {
      const { stems, whole } = wordsOf(identifier);
      for (const word of whole ? [...stems, whole] : stems) values.set(word, SURROUNDING);
    }
    const { stems, whole } = wordsOf(identifiersIn(name).join('_'));
    for (const stem of stems) values.set(stem, stems.length);
    if (whole) values.set(whole, 1);
    for (const [word, value] of values) this.add(termOf(word, field), unit, value);
  }
}

type Texts = Pick<Chunk, 'name' | 'key' | 'signature'>;

/** Joins a chunk's texts. They are much of the index, so the name that all three hold is kept once. */
function labelOf({ name, key, signature }: Texts): string {
  const shorten = (text: string): string => (name === '' ? text : text.replace(name, NAME_MARK));
  return [name, shorten(key), shorten(signature)].join('\0');
}

export function textsIn(label: string): Texts {
  const [name = '', key = '', signature = ''] = label.split('\0');
  const restore = (text: string): string => text.replace(NAME_MARK, () => name);
  return { name, key: restore(key), signature: restore(signature) };
}
