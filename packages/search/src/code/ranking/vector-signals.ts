/** Compares a question's vector with those of passages, and scales the results. */
import { Pacer } from '@repohub/core/files';
import quickselect from 'quickselect';
import type { SegmentSignals } from './signals.ts';
import { comparerFor, type Vectors } from './vectors.ts';
import { type Signal, WEIGHTS } from './weights.ts';

/**
 * Only this many files are compared. Vectors could not lift one from further down, and reading them
 * all would be most of the time that a question takes in a large project.
 */
const SHORTLISTED_FILES = 600;

/** `shortlists` compares only the files that do best by words, which must be scored first. */
export async function addVectors(
  all: SegmentSignals[],
  question: Vectors,
  shortlists: boolean,
): Promise<void> {
  const pacer = new Pacer();
  const merits = meritsOf(all);
  const least = shortlists ? leastOnShortlist(merits) : 0;
  for (const [at, signals] of all.entries()) {
    const { segment, isVisible } = signals.view;
    const { vectors, data } = segment;
    if (vectors?.dimensions !== question.dimensions) continue;
    const compare = comparerFor(question);
    const cosines = signals.passageVector;
    merits[at]?.forEach((merit, slot) => {
      const first = data.passageStarts[slot] as number;
      const end = data.passageStarts[slot + 1] as number;
      if (!isVisible[slot] || merit < least || first === end) return;
      compare(vectors, first, end, cosines);
      let sum = 0;
      for (let passage = first; passage < end; passage++) sum += cosines[passage] as number;
      signals.fileVector[slot] = sum / (end - first);
      signals.isCompared[slot] = 1;
    });
    if (pacer.isDue()) await pacer.rest();
  }
}

/** By slot: how well a file does by its words, its path and the names that it defines. */
function meritsOf(all: SegmentSignals[]): Float32Array[] {
  const forFile = WEIGHTS.signals.file / (maximumOf(all.map(({ file }) => file)) || 1);
  const forPath = WEIGHTS.signals.path / (maximumOf(all.map(({ path }) => path)) || 1);
  return all.map(({ file, path, bestDefinition, cited }) => {
    const merits = new Float32Array(file.length);
    for (let slot = 0; slot < merits.length; slot++) {
      merits[slot] = (file[slot] as number) * forFile + (path[slot] as number) * forPath;
      (merits[slot] as number) += (cited[slot] as number) * WEIGHTS.signals.cited;
      if (bestDefinition[slot] !== 0) (merits[slot] as number) += WEIGHTS.signals.mentioned;
    }
    return merits;
  });
}

function leastOnShortlist(merits: Float32Array[]): number {
  const all = new Float32Array(merits.reduce((sum, { length }) => sum + length, 0));
  let filled = 0;
  for (const each of merits) {
    all.set(each, filled);
    filled += each.length;
  }
  const place = all.length - SHORTLISTED_FILES;
  if (place < 0) return 0;
  quickselect(all as unknown as number[], place);
  return all[place] as number;
}

/** Maps a signal's values onto 0 to its weight. */
interface Scale {
  floor: number;
  factor: number;
}

export function maximumOf(lists: Float32Array[]): number {
  let maximum = 0;
  for (const values of lists) {
    for (let at = 0; at < values.length; at++) {
      if ((values[at] as number) > maximum) maximum = values[at] as number;
    }
  }
  return maximum;
}

/** Models differ in how alike they find unrelated texts, so the mean is scaled to zero. */
export function vectorScales(
  all: SegmentSignals[],
  weights: Record<Signal, number>,
): { ofPassage: Scale; ofFile: Scale } {
  const passages = new Spread();
  const files = new Spread();
  for (const { view, passageVector, fileVector, isCompared } of all) {
    const { passageStarts } = view.segment.data;
    for (let slot = 0; slot < fileVector.length; slot++) {
      const first = passageStarts[slot] as number;
      const end = passageStarts[slot + 1] as number;
      if (!isCompared[slot]) continue;
      files.add(fileVector[slot] as number);
      for (let at = first; at < end; at++) passages.add(passageVector[at] as number);
    }
  }
  return {
    ofPassage: passages.scaleTo(weights.passageVector),
    ofFile: files.scaleTo(weights.fileVector),
  };
}

class Spread {
  private count = 0;
  private sum = 0;
  private maximum = -1;

  add(value: number): void {
    this.count++;
    this.sum += value;
    if (value > this.maximum) this.maximum = value;
  }

  scaleTo(weight: number): Scale {
    // If all values are the same, the mean is no baseline, and zero is used.
    const mean = this.sum / (this.count || 1);
    const floor = this.maximum - mean > 1e-6 ? mean : 0;
    return { floor, factor: this.maximum > floor ? weight / (this.maximum - floor) : 0 };
  }
}

export function scaled(value: number, { floor, factor }: Scale): number {
  return value > floor ? (value - floor) * factor : 0;
}
