/** Weighs a question's words over all segments in view, and has each measure its signals. */

import { Pacer } from '@repohub/core/files';
import { resolveCitations, slotsNamed } from './citations.ts';
import { VALUE_BITS } from './file-terms.ts';
import type { Query } from './query.ts';
import type { Mention, QueryTerm } from './query-words.ts';
import type { SegmentView } from './segment.ts';
import { LEAST_MESSAGE_SHARE, SegmentSignals, type Totals, type WeighedTerm } from './signals.ts';
import { FIELD, termOf, wordsOf } from './terms.ts';
import { maximumOf } from './vector-signals.ts';
import { WEIGHTS } from './weights.ts';

/** A word that no passage has may still be in a file's name. */
const ONLY_IN_PATHS = 0.2;

export async function gatherSignals(
  views: SegmentView[],
  query: Query,
): Promise<{ signals: SegmentSignals[]; terms: WeighedTerm[] }> {
  const pacer = new Pacer();
  const totals = totalsOf(views);
  const signals = views.map((view) => new SegmentSignals(view));
  const terms: WeighedTerm[] = [];
  for (const given of query.isLong ? mostTelling(query.terms, views, totals) : query.terms) {
    const term = weigh(given, views, totals);
    terms.push(term);
    const pathIdf = idfOf(countPaths(given.word, views), totals.files);
    for (const each of signals) {
      if (!term.isGuess) each.addBody(term, totals);
      each.addNames(term);
      each.addPaths(term, Math.sqrt(pathIdf * term.passageIdf));
    }
    if (pacer.isDue()) await pacer.rest();
  }
  for (const mention of query.mentions) {
    const worth = query.isLong ? worthOfName(mention, views, totals) : 1;
    for (const each of signals) {
      each.addDefinitions(mention, worth);
      if (query.isName) each.addOccurrences(mention);
    }
    if (pacer.isDue()) await pacer.rest();
  }
  const filesNamed = (stem: string) =>
    signals.flatMap((each) => {
      const { segment, isVisible } = each.view;
      return slotsNamed(segment, stem)
        .filter((slot) => isVisible[slot])
        .map((slot) => ({ each, slot, path: segment.paths[slot] as string }));
    });
  const citations = query.citations.map((each) => ({
    ...each,
    file: each.file ?? fileDefining(each.name ?? '', views),
  }));
  for (const { found, weight, ...citation } of resolveCitations(citations, filesNamed))
    found.each.addCitation(found.slot, citation, weight);
  for (const words of query.messages) {
    addMessage(
      signals,
      words.map((word) => weigh({ word, weight: 1, covers: 0, isGuess: false }, views, totals)),
    );
    if (pacer.isDue()) await pacer.rest();
  }
  if (query.isLong) addNeighbours(signals);
  return { signals, terms };
}

/** Some frames, as Linux's, name only a function. That tells the file, if just one defines it. */
function fileDefining(name: string, views: SegmentView[]): string | undefined {
  const paths = views.flatMap(({ segment, isVisible }) =>
    segment.chunksDefining(name).flatMap((at) => {
      const slot = segment.slotOfChunk(at);
      return isVisible[slot] && !segment.chunkAt(at).isDeclaration
        ? (segment.paths[slot] as string)
        : [];
    }),
  );
  return new Set(paths).size === 1 ? paths[0] : undefined;
}

/** A cause often lies beside the file whose words fit best, or beside its tests. */
function addNeighbours(all: SegmentSignals[]): void {
  const bestOfFolder: Map<string, number>[] = [];
  const top = maximumOf(all.map(({ file }) => file)) || 1;
  for (const { view, file } of all) {
    const best = bestOfFolder[view.origin] ?? new Map<string, number>();
    bestOfFolder[view.origin] = best;
    view.segment.folders.forEach((folder, slot) => {
      if ((file[slot] as number) > (best.get(folder) ?? 0)) best.set(folder, file[slot] as number);
    });
  }
  for (const { view, neighbours } of all) {
    view.segment.folders.forEach((folder, slot) => {
      neighbours[slot] = ((bestOfFolder[view.origin]?.get(folder) ?? 0) / top) ** 2;
    });
  }
}

/** Common words cost the most to score, and say the least. A count that takes in unseen files is near enough to choose by. */
function mostTelling(terms: QueryTerm[], views: SegmentView[], totals: Totals): QueryTerm[] {
  const worthOf = ({ word, weight }: QueryTerm): number => {
    const count = views.reduce(
      (sum, { segment }) => sum + segment.postingsOf(termOf(word, FIELD.body)).length,
      0,
    );
    return (
      weight *
      idfOf(Math.min(count, totals.passages), totals.passages) *
      (count > 0 ? 1 : ONLY_IN_PATHS)
    );
  };
  return terms
    .map((term) => ({ term, worth: worthOf(term) }))
    .sort((left, right) => right.worth - left.worth)
    .slice(0, WEIGHTS.long.mostWords)
    .map(({ term }) => term);
}

/** A long text names much in passing. What few files use, and few define, is likelier to be meant. */
function worthOfName({ parts }: Mention, views: SegmentView[], totals: Totals): number {
  const name = parts.at(-1) ?? '';
  const { whole, stems } = wordsOf(name);
  const definitions = views.flatMap(({ segment, isVisible }) =>
    segment.chunksDefining(name).filter((at) => isVisible[segment.slotOfChunk(at)]),
  );
  if (definitions.length === 0) return 0;
  const { fileIdf } = weigh(
    { word: whole ?? stems[0] ?? '', weight: 1, covers: 0, isGuess: false },
    views,
    totals,
  );
  const { rarity, namesakes } = WEIGHTS.long.mention;
  return (
    (fileIdf / idfOf(1, totals.files)) ** rarity * Math.max(1, definitions.length) ** -namesakes
  );
}

/** Passages share a message's weight, so one that many could have printed adds little. */
function addMessage(signals: SegmentSignals[], words: WeighedTerm[]): void {
  const known = words.filter(({ isKnown }) => isKnown);
  const holders = signals.flatMap((each) =>
    [...each.sharesOf(known)]
      .filter(([, share]) => share >= LEAST_MESSAGE_SHARE)
      .map(([passage, share]) => ({ each, passage, share })),
  );
  const best = holders.reduce((most, { share }) => Math.max(most, share), 0);
  const fullest = holders.filter(({ share }) => share >= best * 0.95);
  for (const { each, passage, share } of fullest)
    each.point(passage, 'message', share / Math.sqrt(fullest.length));
}

function totalsOf(views: SegmentView[]): Totals {
  const totals = { passages: 0, files: 0, words: 1 };
  for (const { segment, isVisible } of views) {
    const starts = segment.data.passageStarts;
    for (let slot = 0; slot < isVisible.length; slot++) {
      if (!isVisible[slot]) continue;
      totals.files++;
      totals.passages += (starts[slot + 1] as number) - (starts[slot] as number);
      totals.words += segment.fileLengths[slot] as number;
    }
  }
  return totals;
}

function weigh(term: QueryTerm, views: SegmentView[], totals: Totals): WeighedTerm {
  let passages = 0;
  let files = 0;
  for (const { segment, isVisible } of views) {
    const postings = segment.postingsOf(termOf(term.word, FIELD.body));
    const { slots } = segment.data;
    for (let at = 0, lastSlot = -1; at < postings.length; at++) {
      const slot = slots[(postings[at] as number) >>> VALUE_BITS] as number;
      if (!isVisible[slot]) continue;
      passages++;
      if (slot !== lastSlot) files++;
      lastSlot = slot;
    }
  }
  const idfInView = idfOf(files, totals.files);
  // Files that were parsed for this question all have its words, which would make those seem common.
  const fileIdf = term.share === undefined ? idfInView : Math.max(idfInView, -Math.log(term.share));
  return {
    ...term,
    passageIdf: idfOf(passages, totals.passages) + fileIdf - idfInView,
    fileIdf,
    isKnown: passages > 0,
  };
}

function countPaths(word: string, views: SegmentView[]): number {
  let count = 0;
  for (const { segment, isVisible } of views) {
    for (const posting of segment.postingsOf(termOf(word, FIELD.path))) {
      count += isVisible[posting >>> VALUE_BITS] as number;
    }
  }
  return count;
}

export function idfOf(having: number, total: number): number {
  return Math.log(1 + (total - having + 0.5) / (having + 0.5));
}
