/** Fuses the signals into one score for each passage, and picks the results. */
import type { Chunk } from '../symbols/outline.ts';
import { PASSAGE, PASSAGE_WIDTH } from './file-terms.ts';
import { gatherSignals } from './gather-signals.ts';
import { MAX_QUERY_WORDS, type Query } from './query.ts';
import { ROLES, type Role } from './roles.ts';
import type { SegmentView } from './segment.ts';
import type { SegmentSignals, WeighedTerm } from './signals.ts';
import { addVectors, maximumOf, scaled, vectorScales } from './vector-signals.ts';
import type { Vectors } from './vectors.ts';
import { type Signal, WEIGHTS } from './weights.ts';

/** Sums in another order differ in their last digits, which must not decide a rank. */
const SCORE_STEPS = 10_000;

export interface RankRequest {
  query: Query;
  vector: Vectors | undefined;
  /** The signals that count. */
  signalsUsed: readonly Signal[];
  limit: number;
  /** Set when looking for similar code, where a test is as good an answer as any. */
  ignoresRoles?: boolean;
}

export interface Hit {
  origin: number;
  path: string;
  chunk: Chunk;
  /** From 0 to 1. */
  score: number;
  /** The share of the question's words, weighed by rarity, that the passage or its path has. */
  wordShare: number;
  /** It defines a name that the question mentions. */
  definesName: boolean;
}

interface Candidate {
  signals: SegmentSignals;
  passage: number;
  slot: number;
  score: number;
}

export async function rank(views: SegmentView[], request: RankRequest): Promise<Hit[]> {
  const { query, vector, signalsUsed } = request;
  const { signals, terms } = await gatherSignals(views, query);
  if (vector) await addVectors(signals, vector, signalsUsed.includes('file'));
  const weights = weightsFor(request);
  const wordShareOf = wordSharesFor(terms);
  const candidates = bestPassages(signals, request, weights, wordShareOf);
  const { mentioned, mentionedInFile, named, cited, citedSymbol, message, ...others } = weights;
  const isPointedTo = signals.some(({ cited }) => cited.some(Boolean));
  const hasDefinition = signals.some(({ definitions }) => definitions.size > 0);
  const most = Object.values(others).reduce((sum, each) => sum + each, 0);
  const ceiling =
    most +
    (hasDefinition ? mentioned + mentionedInFile + named : 0) +
    (isPointedTo ? cited + citedSymbol : 0) +
    (query.messages.length > 0 ? message : 0);
  const hits = pick(candidates, request.limit, ceiling, wordShareOf);
  for (const each of signals) each.release();
  return hits;
}

export function priorOf(role: Role, { wantedRoles, isLong }: Query): number {
  return wantedRoles.includes(role)
    ? 1
    : WEIGHTS.role[role] ** (isLong ? WEIGHTS.long.rolePower : 1);
}

function weightsFor({ signalsUsed, query, vector }: RankRequest): Record<Signal, number> {
  const weights = { ...WEIGHTS.signals, ...(query.isLong && WEIGHTS.long.signals) };
  const unused: Signal[] = [query.isName ? 'mentioned' : 'named'];
  if (!vector) unused.push('passageVector', 'fileVector');
  for (const signal of Object.keys(weights) as Signal[]) {
    if (!signalsUsed.includes(signal) || unused.includes(signal)) weights[signal] = 0;
  }
  return weights;
}

function bestPassages(
  all: SegmentSignals[],
  { query, ignoresRoles, limit }: RankRequest,
  weights: Record<Signal, number>,
  wordShareOf: WordShares,
): Candidate[] {
  const unitOf = (bySlot: 'bestPassage' | 'file' | 'bestName' | 'path'): number =>
    maximumOf(all.map((each) => each[bySlot])) || 1;
  const factors = {
    passage: weights.passage / unitOf('bestPassage'),
    file: weights.file / unitOf('file'),
    name: weights.name / unitOf('bestName'),
    path: weights.path / unitOf('path'),
  };
  const { ofPassage, ofFile } = vectorScales(all, weights);
  const priors = ROLES.map((role) => (ignoresRoles ? 1 : priorOf(role, query)));
  const { repeatedFile } = query.isLong ? WEIGHTS.long : WEIGHTS;
  const forDefining = weights.named + weights.mentioned;

  let candidates: Candidate[] = [];
  let threshold = 1 / SCORE_STEPS;
  for (const signals of all) {
    const { segment, isVisible } = signals.view;
    const { passageStarts, passages } = segment.data;
    const { passage: byWords, name: byName, passageVector, definitions } = signals;
    for (let slot = 0; slot < isVisible.length; slot++) {
      if (!isVisible[slot]) continue;
      let ofWholeFile = factors.file * (signals.file[slot] as number);
      ofWholeFile += factors.path * (signals.path[slot] as number);
      ofWholeFile += weights.cited * (signals.cited[slot] as number);
      ofWholeFile += weights.mentionedInFile * (signals.mentionedInFile[slot] as number);
      ofWholeFile += weights.neighbours * (signals.neighbours[slot] as number);
      const hasPointers = signals.hasPointers[slot] === 1;
      const isCompared = signals.isCompared[slot] === 1;
      if (isCompared) ofWholeFile += scaled(signals.fileVector[slot] as number, ofFile);

      const hasDefinitions = signals.bestDefinition[slot] !== 0;
      let atMost = ofWholeFile + factors.passage * (signals.bestPassage[slot] as number);
      atMost += factors.name * (signals.bestName[slot] as number);
      atMost += forDefining * (signals.bestDefinition[slot] as number);
      atMost += weights.coverage;
      if (hasPointers) atMost += weights.citedSymbol + weights.message;
      if (isCompared) atMost += weights.passageVector;
      if (atMost < threshold - 1 / SCORE_STEPS) continue;

      const own: Candidate[] = [];
      const end = passageStarts[slot + 1] as number;
      for (let passage = passageStarts[slot] as number; passage < end; passage++) {
        let sum = factors.passage * (byWords[passage] as number);
        sum += factors.name * (byName[passage] as number);
        if (isCompared) sum += scaled(passageVector[passage] as number, ofPassage);
        if (hasDefinitions) sum += forDefining * (definitions.get(passage)?.weight ?? 0);
        const pointer = hasPointers && signals.pointers.get(passage);
        if (pointer)
          sum += weights.citedSymbol * pointer.citedSymbol + weights.message * pointer.message;
        // A passage with no signal of its own is no answer, unless the path of its file matches.
        if (sum === 0 && signals.path[slot] === 0) continue;
        if (sum + ofWholeFile + weights.coverage < threshold - 1 / SCORE_STEPS) continue;
        sum += weights.coverage * wordShareOf({ signals, passage, slot });
        const role = passages[passage * PASSAGE_WIDTH + PASSAGE.role] as number;
        // Another project's code is as good an answer as any, once a trace points into it.
        const least = ROLES[role] === 'vendored' ? (signals.cited[slot] as number) : 0;
        const prior = Math.max(priors[role] as number, least);
        const isRunnable = !query.isLong || segment.isInFunction(passage);
        const share = prior * (isRunnable ? 1 : WEIGHTS.long.outsideFunctions);
        const score = Math.round((sum + ofWholeFile) * share * SCORE_STEPS) / SCORE_STEPS;
        if (score >= threshold) own.push({ signals, passage, slot, score });
      }
      if (own.length > 0) candidates.push(...discountRepeats(own, threshold, repeatedFile));
      if (candidates.length < limit * 2) continue;
      candidates = candidates.sort(byScore).slice(0, limit);
      threshold = (candidates.at(-1) as Candidate).score;
    }
  }
  return candidates.sort(byScore);
}

/** Keeps each chunk's best passage, and lowers each further chunk of the file. */
function discountRepeats(ofOneFile: Candidate[], threshold: number, power: number): Candidate[] {
  const kept: Candidate[] = [];
  const seen = new Set<number>();
  for (const candidate of ofOneFile.sort(byScore)) {
    const chunk = candidate.signals.view.segment.chunkOfPassage(candidate.passage);
    if (seen.has(chunk)) continue;
    candidate.score *= (seen.size + 1) ** -power;
    if (candidate.score < threshold) break;
    seen.add(chunk);
    kept.push(candidate);
  }
  return kept;
}

function byScore(left: Candidate, right: Candidate): number {
  if (left.score !== right.score) return right.score - left.score;
  const [leftPath, rightPath] = [pathOf(left), pathOf(right)];
  if (leftPath !== rightPath) return leftPath < rightPath ? -1 : 1;
  return left.signals.view.origin - right.signals.view.origin || left.passage - right.passage;
}

function pathOf({ signals, slot }: Candidate): string {
  return signals.view.segment.paths[slot] as string;
}

/** The share of the question's words, weighed by rarity, that a passage or its path has. */
type WordShares = (place: Omit<Candidate, 'score'>) => number;

function wordSharesFor(terms: WeighedTerm[]): WordShares {
  const weights = Array.from({ length: MAX_QUERY_WORDS }, (_, at) => {
    const term = terms.find(({ covers, isGuess }) => covers === 1 << at && !isGuess);
    return term?.passageIdf ?? 0;
  });
  const total = weights.reduce((sum, weight) => sum + weight, 0) || 1;
  return ({ signals, passage, slot }) => {
    let sum = 0;
    let bits = (signals.covered[passage] as number) | (signals.coveredByPath[slot] as number);
    for (let at = 0; bits !== 0; at++, bits >>>= 1) sum += (bits & 1) * (weights[at] as number);
    return sum / total;
  };
}

function pick(
  candidates: Candidate[],
  limit: number,
  ceiling: number,
  wordShareOf: WordShares,
): Hit[] {
  return candidates.slice(0, limit).map((candidate): Hit => {
    const { signals, passage, score } = candidate;
    const { segment, origin } = signals.view;
    const defined = signals.definitions.get(passage)?.chunk;
    const chunk = defined ?? segment.chunkOfPassage(passage);
    return {
      origin,
      path: pathOf(candidate),
      chunk: segment.chunkAt(chunk),
      score: Math.min(1, score / ceiling),
      definesName: defined !== undefined,
      wordShare: wordShareOf(candidate),
    };
  });
}
