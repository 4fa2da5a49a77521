/** Where not every file can be parsed in time, the text index says which are worth it for one question. */

import { type Project, untilDeadline } from '@repohub/core';
import { Pacer } from '@repohub/core/files';
import type { ThreadPool } from '@repohub/core/threads';
import { cutIntoBatches } from '../../files/batches.ts';
import type { FileEntry } from '../../files/entries.ts';
import { gramQuery } from '../../text/index/grams.ts';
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

const MAX_WORDS = { asked: 48, always: 8, counted: 16 };
const SHORTLIST = { candidates: 3000, files: 1000, bytes: 48 * 1024 * 1024 };
/** What words add by standing close together, against what they add by filling a file. */
const TOGETHER = 2;
const BLOCK_BYTES = 16 * 1024;
const BLOCK_BM25 = { k1: 0.5, b: 0.5 };
const COUNTING_GRACE_MS = 100;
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
  /** After this, it answers from what it has. */
  deadline: number;
}

/** Signatures say which blocks may have each word. The best files by that are then read, and their words counted. */
export async function likeliestFiles(question: LikelinessQuestion): Promise<LikelyFiles> {
  const { project, text, parsers, query, among, deadline } = question;
  const { scores, needles, shares } = await scoreBySignatures(question);
  const counted = needles
    .sort((left, right) => right.worth - left.worth)
    .slice(0, MAX_WORDS.counted);
  const merit = ({ path }: FileEntry, byText: number): number =>
    (byText + pathScoreOf(path, counted)) * priorOf(roleOfPath(path), query);
  const scoreOf = ({ id }: FileEntry): number => scores[id] as number;

  // What the text index has not read yet can be told only by its path.
  const unread = among.filter(
    (file) => text.pending.has(file) && pathScoreOf(file.path, counted) > 0,
  );
  const least = scores.toSorted().at(-SHORTLIST.candidates) ?? 0;
  const candidates = [
    ...among.filter((file) => scoreOf(file) > 0 && scoreOf(file) >= least),
    ...unread,
  ];
  const ranked = bestOf(candidates, (file) => merit(file, scoreOf(file))).slice(0, SHORTLIST.files);
  const [shortlist = []] = cutIntoBatches(ranked, SHORTLIST.bytes, sizeOf);

  const job = { project, paths: shortlist.map(({ path }) => path), words: counted, deadline };
  const counts = await untilDeadline(parsers.run('countWords', job), deadline + COUNTING_GRACE_MS);
  // A file that was not read in time keeps its place, behind those that were.
  const best = bestOf(shortlist, (file, at) => {
    const own = counts?.[at];
    if (!own) return -1;
    const length = sizeOf(file) / BLOCK_BYTES;
    const gains = counted.map(
      ({ worth }, word) => worth * saturate(own.ofWords[word] ?? 0, length, WEIGHTS.fileBm25),
    );
    return merit(
      file,
      gains.reduce((sum, gain) => sum + gain, TOGETHER * own.bestStretch),
    );
  });
  return { files: [...new Set([...citedAmong(among, query), ...best])], shares };
}

/** `scores` is by file id. */
async function scoreBySignatures({ text, query, among, deadline }: LikelinessQuestion): Promise<{
  scores: Float32Array;
  needles: Needle[];
  shares: Map<string, number>;
}> {
  const pacer = new Pacer();
  const scores = new Float32Array(among.reduce((most, { id }) => Math.max(most, id + 1), 0));
  const inScope = new Uint8Array(scores.length);
  for (const { id } of among) inScope[id] = 1;
  const segments = Array.from(text.segments, ({ data, owners }) => ({
    data,
    owners: owners.map((file) => (file && inScope[file.id] ? file : undefined)),
    blockScores: new Float32Array(data.blockSlots.length),
  }));

  const shares = new Map<string, number>();
  const needles: Needle[] = [];
  for (const { weight, ...needle } of needlesOf(query)) {
    if (needles.length >= MAX_WORDS.always && Date.now() > deadline) break;
    const grams = gramQuery(literal(needle.text));
    if (!grams) continue;
    const blocks = segments.map(({ data }) => findBlocks(data, grams));
    const holders = segments.flatMap(({ data, owners }, at) =>
      holdersOf(blocks[at] as Uint32Array, data.blockSlots, owners),
    );
    if (holders.length === 0) continue;
    const worth = weight * idfOf(holders.length, among.length);
    for (const { file, blockCount } of holders) {
      const length = Math.max(1, sizeOf(file) / BLOCK_BYTES);
      (scores[file.id] as number) += worth * saturate(blockCount, length, BLOCK_BM25);
    }
    segments.forEach(({ blockScores }, at) => {
      for (const block of blocks[at] as Uint32Array) (blockScores[block] as number) += worth;
    });
    shares.set(needle.word, holders.length / among.length);
    needles.push({ ...needle, worth });
    if (pacer.isDue()) await pacer.rest();
  }

  const bestBlocks = new Float32Array(scores.length);
  for (const { data, owners, blockScores } of segments) {
    blockScores.forEach((score, block) => {
      const file = owners[data.blockSlots[block] as number];
      if (file) bestBlocks[file.id] = Math.max(bestBlocks[file.id] as number, score);
    });
  }
  return {
    scores: scores.map((score, id) => score + TOGETHER * (bestBlocks[id] as number)),
    needles,
    shares,
  };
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

/** The blocks are in order, so those of one file are neighbours. */
function holdersOf(
  blocks: Uint32Array,
  blockSlots: Uint32Array,
  owners: (FileEntry | undefined)[],
): { file: FileEntry; blockCount: number }[] {
  const holders: { file: FileEntry; blockCount: number }[] = [];
  for (const block of blocks) {
    const file = owners[blockSlots[block] as number];
    const last = holders.at(-1);
    if (last && last.file === file) last.blockCount++;
    else if (file) holders.push({ file, blockCount: 1 });
  }
  return holders;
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
  const mayBeNamed = ({ name }: FileEntry): boolean =>
    stems.has(name.replace(/\.\w+$/, '')) || /^(?:index|mod|__init__)\./.test(name);
  const named = stems.size > 0 ? files.filter(mayBeNamed) : [];
  const cited = resolveCitations(citations, (stem) =>
    named.filter(({ path }) => stemOfPath(path) === stem),
  );
  return cited.sort((left, right) => right.weight - left.weight).map(({ found }) => found);
}

function bestOf(
  files: Iterable<FileEntry>,
  meritOf: (file: FileEntry, at: number) => number,
): FileEntry[] {
  return Array.from(files, (file, at) => ({ file, merit: meritOf(file, at) }))
    .sort((left, right) => right.merit - left.merit)
    .map(({ file }) => file);
}

function sizeOf({ stamp }: FileEntry): number {
  return stamp?.size ?? 0;
}
