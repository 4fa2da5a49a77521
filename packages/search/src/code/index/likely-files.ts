/** Where not every file can be parsed in time, the text index says which are worth it for one question. */

import type { Project } from '@repohub/core';
import { Pacer } from '@repohub/core/files';
import type { ThreadPool } from '@repohub/core/threads';
import { cutIntoBatches } from '../../files/batches.ts';
import type { FileEntry } from '../../files/entries.ts';
import { gramQuery } from '../../text/index/grams.ts';
import type { Segment } from '../../text/index/segment.ts';
import { findBlocks } from '../../text/index/signatures.ts';
import type { TextIndex } from '../../text/index/text-index.ts';
import { foldText, literal } from '../../text/pattern/requirement.ts';
import { resolveCitations, stemOfPath } from '../ranking/citations.ts';
import { idfOf } from '../ranking/gather-signals.ts';
import type { Query } from '../ranking/query.ts';
import { priorOf } from '../ranking/rank.ts';
import { roleOfPath } from '../ranking/roles.ts';
import { saturate } from '../ranking/signals.ts';
import { WEIGHTS } from '../ranking/weights.ts';
import type { segmentJobs } from './segment-jobs.ts';

const MAX_WORDS = { asked: 48, counted: 16 };
const SHORTLIST = { candidates: 3000, files: 1000, bytes: 48 * 1024 * 1024 };
/** What words add by standing close together, against what they add by filling a file. */
const TOGETHER = 2;
const BLOCK_BYTES = 16 * 1024;
/** A word in a file's name, or in its folders, against one that fills its text. */
const IN_PATH = { name: 0.8, folder: 0.4 };

export interface LikelyFiles {
  /** The likeliest first. */
  files: FileEntry[];
  /** For each word that was asked about, the share of the files that have it. */
  shares: Map<string, number>;
}

interface Needle {
  word: string;
  text: string;
  /** Its weight in the question, times its rarity. */
  worth: number;
}

export interface LikelinessQuestion {
  project: Project;
  text: TextIndex;
  parsers: Pick<ThreadPool<typeof segmentJobs>, 'run'>;
  query: Query;
  among: FileEntry[];
}

/** Signatures say which blocks may have each word. The best files by that are then read, and their words counted. */
export async function likeliestFiles({
  project,
  text,
  parsers,
  query,
  among,
}: LikelinessQuestion): Promise<LikelyFiles> {
  const pacer = new Pacer();
  const inScope = new Set(among);
  const scores = new Map<FileEntry, number>();
  const blockScores = new Map<Segment, Float32Array>();
  const shares = new Map<string, number>();
  const needles: Needle[] = [];
  for (const { weight, ...needle } of needlesOf(query)) {
    const { counts, blocks } = blocksWith(text, needle.text, inScope);
    if (counts.size === 0) continue;
    const worth = weight * idfOf(counts.size, among.length);
    for (const [file, count] of counts) {
      const gain = saturate(count, Math.max(1, sizeOf(file) / BLOCK_BYTES), { k1: 0.5, b: 0.5 });
      scores.set(file, (scores.get(file) ?? 0) + worth * gain);
    }
    for (const [segment, found] of blocks) {
      const sums = blockScores.get(segment) ?? new Float32Array(segment.data.blockSlots.length);
      for (const block of found) (sums[block] as number) += worth;
      blockScores.set(segment, sums);
    }
    shares.set(needle.word, counts.size / among.length);
    needles.push({ ...needle, worth });
    if (pacer.isDue()) await pacer.rest();
  }
  for (const [file, best] of bestBlocksOf(blockScores, inScope))
    scores.set(file, (scores.get(file) ?? 0) + TOGETHER * best);
  const counted = needles
    .sort((left, right) => right.worth - left.worth)
    .slice(0, MAX_WORDS.counted);
  const merit = ({ path }: FileEntry, byText: number): number =>
    (byText + pathScoreOf(path, counted)) * priorOf(roleOfPath(path), query);

  // What the text index has not read yet can be told only by its path.
  const unread = [...text.pending].filter(
    (file) => inScope.has(file) && pathScoreOf(file.path, counted) > 0,
  );
  const candidates = [
    ...bestOf(scores.keys(), (file) => scores.get(file) ?? 0).slice(0, SHORTLIST.candidates),
    ...unread,
  ];
  const ranked = bestOf(candidates, (file) => merit(file, scores.get(file) ?? 0)).slice(
    0,
    SHORTLIST.files,
  );
  const [shortlist = []] = cutIntoBatches(ranked, SHORTLIST.bytes, sizeOf);
  const job = {
    project,
    paths: shortlist.map(({ path }) => path),
    words: counted,
  };
  const counts = await parsers.run('countWords', job);
  const merits = new Map(
    shortlist.map((file, at) => {
      const length = sizeOf(file) / BLOCK_BYTES;
      const gains = counted.map(
        ({ worth }, word) =>
          worth * saturate(counts[at]?.ofWords[word] ?? 0, length, WEIGHTS.fileBm25),
      );
      return [
        file,
        merit(
          file,
          gains.reduce((sum, gain) => sum + gain, TOGETHER * (counts[at]?.bestStretch ?? 0)),
        ),
      ];
    }),
  );
  const best = bestOf(shortlist, (file) => merits.get(file) ?? 0);
  return { files: [...new Set([...citedAmong(among, query), ...best])], shares };
}

/** Names are looked for as they are spelled, and other words by their stems, which start them. */
function needlesOf({
  terms,
  mentions,
  citations,
}: Query): (Omit<Needle, 'worth'> & { weight: number })[] {
  const names = [
    ...mentions.map(({ parts }) => parts.at(-1)),
    ...citations.map(({ name }) => name),
  ];
  const all = [
    ...terms
      .filter(({ isGuess }) => !isGuess)
      .map(({ word, weight }) => ({ word, text: word.replace(/(?<=...)i$/, ''), weight })),
    ...names.flatMap((name) =>
      name ? { word: name, text: foldText(name), weight: terms[0]?.weight ?? 1 } : [],
    ),
  ];
  const distinct = new Map(
    all.sort((left, right) => left.weight - right.weight).map((each) => [each.text, each]),
  );
  return [...distinct.values()]
    .sort((left, right) => right.weight - left.weight)
    .slice(0, MAX_WORDS.asked);
}

/** The blocks of each segment that may have a text, and how many of them each file has. */
function blocksWith(
  index: TextIndex,
  text: string,
  inScope: Set<FileEntry>,
): { counts: Map<FileEntry, number>; blocks: Map<Segment, Uint32Array> } {
  const query = gramQuery(literal(text));
  const blocks = new Map(
    query && Array.from(index.segments, (segment) => [segment, findBlocks(segment.data, query)]),
  );
  const counts = new Map<FileEntry, number>();
  for (const [{ data, owners }, found] of blocks) {
    for (const block of found) {
      const file = owners[data.blockSlots[block] as number];
      if (file && inScope.has(file)) counts.set(file, (counts.get(file) ?? 0) + 1);
    }
  }
  return { counts, blocks };
}

function bestBlocksOf(
  blockScores: Map<Segment, Float32Array>,
  inScope: Set<FileEntry>,
): Map<FileEntry, number> {
  const best = new Map<FileEntry, number>();
  for (const [{ data, owners }, sums] of blockScores) {
    sums.forEach((sum, block) => {
      const file = owners[data.blockSlots[block] as number];
      if (file && inScope.has(file) && sum > (best.get(file) ?? 0)) best.set(file, sum);
    });
  }
  return best;
}

function pathScoreOf(path: string, needles: Needle[]): number {
  const folded = path.toLowerCase();
  const nameStart = folded.lastIndexOf('/');
  return needles.reduce((sum, { text, worth }) => {
    const at = folded.lastIndexOf(text);
    return at < 0 ? sum : sum + worth * (at > nameStart ? IN_PATH.name : IN_PATH.folder);
  }, 0);
}

function citedAmong(files: FileEntry[], { citations }: Query): FileEntry[] {
  const stems = new Set(
    citations.flatMap(({ file = '' }) => [stemOfPath(file), ...file.split('.')]),
  );
  const named = stems.size > 0 ? files.filter(({ path }) => stems.has(stemOfPath(path))) : [];
  const cited = resolveCitations(citations, (stem) =>
    named.filter(({ path }) => stemOfPath(path) === stem),
  );
  return cited.sort((left, right) => right.weight - left.weight).map(({ found }) => found);
}

function bestOf(files: Iterable<FileEntry>, meritOf: (file: FileEntry) => number): FileEntry[] {
  return Array.from(files, (file) => ({ file, merit: meritOf(file) }))
    .sort((left, right) => right.merit - left.merit)
    .map(({ file }) => file);
}

function sizeOf({ stamp }: FileEntry): number {
  return stamp?.size ?? 0;
}
