/**
 * The FTS5 table `record_words`, with one row for each record's latest revision.
 *
 * Each token starts with its owner's number and its field, so a search reads no other project's
 * entries, and a title is looked up without reading those of the bodies. The row id carries the
 * record's kind and whether it is superseded, so that ranking needs no other table.
 */

import { type Database, watchOutsideWrites } from '@repohub/core/database';
import { tokensOf } from '@repohub/core/words';
import { LRUCache } from 'lru-cache';
import { labelsOf } from '../payloads.ts';
import { RECORD_KINDS, type RecordRow } from '../record.ts';
import type { Match } from './query-terms.ts';

/** Row ids per record: room for eight kinds, each superseded or not. */
const ROW_SPAN = 16;
export const SUPERSEDED_BIT = 8;

const FIELD_MARKS = { body: 'b', headline: 'h' } as const;

const MAX_EXPRESSIONS = 500;
const MAX_ROWS = 2_000_000;
/** Fewer rows than this are read again about as fast. */
const MIN_ROWS = 2000;
const NOTHING: Remembered = { rows: new Uint32Array(), validBefore: 0 };

export type Field = keyof typeof FIELD_MARKS;

interface Remembered {
  rows: Uint32Array;
  /** No row before this one has changed since. */
  validBefore: number;
}

function prepare({ $client: client }: Database) {
  const matching = 'from record_words where record_words match ?';
  return {
    add: client.prepare('insert into record_words (rowid, words) values (?, ?)'),
    remove: client.prepare('delete from record_words where rowid = ?'),
    // One JSON text crosses into JavaScript far sooner than as many rows.
    rows: client.prepare(`select json_group_array(rowid) ${matching} and rowid >= ?`).pluck(),
    newest: client
      .prepare(`select rowid ${matching} and rowid % ${ROW_SPAN} = ? order by rowid desc limit ?`)
      .pluck(),
    scores: client.prepare(`select -bm25(record_words) ${matching} order by rowid`).pluck(),
    lastKey: client.prepare('select max(key) from records').pluck(),
  };
}

export class WordIndex {
  private readonly cache = new RowCache();
  private readonly statements: ReturnType<typeof prepare>;
  private readonly wasWrittenOutside: () => boolean;

  constructor(database: Database) {
    this.statements = prepare(database);
    this.wasWrittenOutside = watchOutsideWrites(database);
  }

  get lastKey(): number {
    return Number(this.statements.lastKey.get());
  }

  add(record: RecordRow): void {
    const { owner, payload, anchors } = record;
    const { title, summary, topic_key, goal, check_id, capability_id, host } = labelsOf(payload);
    const headline = [title, summary, topic_key, goal, check_id, capability_id, host?.alias];
    const body = textsIn([payload, anchors.map((anchor) => anchor.path)]);
    const words = [
      marked(owner, 'body', tokensOf(body.join('\n'))),
      marked(owner, 'headline', tokensOf(headline.join('\n'))),
    ];
    this.cache.noteChange(rowOf(record));
    this.statements.add.run(BigInt(rowOf(record)), words.join(' '));
  }

  remove(record: RecordRow): void {
    this.cache.noteChange(rowOf(record));
    this.statements.remove.run(BigInt(rowOf(record)));
  }

  /** The ids of the rows that match, in order. */
  rows(match: Match, owners: number[], field: Field): Uint32Array {
    const expression = expressionFor(match, owners, field);
    if (this.wasWrittenOutside()) this.cache.noteChange(0);
    // A number is bound as a real, which FTS5 does not seek by.
    const readFrom = (row: number): number[] =>
      JSON.parse(this.statements.rows.get(expression, BigInt(row)) as string);
    return this.cache.rows(expression, (this.lastKey + 1) * ROW_SPAN, readFrom);
  }

  /** The keys of the newest current memos that match. Its cost does not grow with the store. */
  newestMemos(match: Match, owners: number[], count: number): number[] {
    const expression = expressionFor(match, owners, 'body');
    const rows = this.statements.newest.all(expression, RECORD_KINDS.indexOf('memo'), count);
    return (rows as number[]).map(keyOf);
  }

  /** The BM25 score of each of `rows(match, owners, 'body')`. */
  scores(match: Match, owners: number[]): number[] {
    return this.statements.scores.all(expressionFor(match, owners, 'body')) as number[];
  }
}

export function keyOf(row: number): number {
  return Math.floor(row / ROW_SPAN);
}

function rowOf({ key, kind, validity }: RecordRow): number {
  const flags = RECORD_KINDS.indexOf(kind) + (validity === 'superseded' ? SUPERSEDED_BIT : 0);
  return key * ROW_SPAN + flags;
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

function marked(owner: number, field: Field, tokens: string[]): string {
  return tokens.map((token) => `${owner}${FIELD_MARKS[field]}${token}`).join(' ');
}

function expressionFor(match: Match, owners: number[], field: Field): string {
  const spell = (part: Match, owner: number): string => {
    if ('tokens' in part)
      return `"${marked(owner, field, part.tokens)}"${part.isPrefix ? '*' : ''}`;
    return `(${part.parts.map((inner) => spell(inner, owner)).join(` ${part.join} `)})`;
  };
  return owners.map((owner) => spell(match, owner)).join(' OR ');
}

/**
 * The rows of common words, whose reading is most of a search. A write invalidates them only from
 * its own row on, and new records come last. Another connection's write invalidates all.
 */
class RowCache {
  private readonly known = new LRUCache<string, Remembered>({
    max: MAX_EXPRESSIONS,
    maxSize: MAX_ROWS,
    sizeCalculation: ({ rows }) => rows.length,
  });

  noteChange(row: number): void {
    for (const entry of this.known.values()) entry.validBefore = Math.min(entry.validBefore, row);
  }

  /** `end` is the first row that no record has yet. */
  rows(expression: string, end: number, readFrom: (row: number) => number[]): Uint32Array {
    const { rows: old, validBefore } = this.known.get(expression) ?? NOTHING;
    let kept = old.length;
    while (kept > 0 && (old[kept - 1] as number) >= validBefore) kept--;

    const fresh = readFrom(validBefore);
    let rows = old.subarray(0, kept);
    if (fresh.length > 0) {
      rows = new Uint32Array(kept + fresh.length);
      rows.set(old.subarray(0, kept));
      rows.set(fresh, kept);
    }
    if (rows.length >= MIN_ROWS) this.known.set(expression, { rows, validBefore: end });
    return rows;
  }
}
