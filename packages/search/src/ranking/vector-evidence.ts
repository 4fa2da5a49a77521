/** Compares a question's vector with those of passages. */
import { Pacer } from '@repohub/core/files';
import quickselect from 'quickselect';
import { comparerFor, type Vectors } from '../embeddings/vectors.ts';
import type { Evidence } from './evidence.ts';
import { maximumOf } from './scales.ts';
import { WEIGHTS } from './weights.ts';

/**
 * Vectors add too little to lift a file from further down than this, and reading them all would be
 * most of a question's time in a large project.
 */
const SHORTLISTED_FILES = 600;

/** With `shortlists`, it needs the evidence of the words. */
export async function addVectors(
  all: Evidence[],
  question: Vectors,
  shortlists: boolean,
): Promise<void> {
  const pacer = new Pacer();
  const merits = meritsOf(all);
  const least = shortlists ? leastOnShortlist(merits) : 0;
  for (const [at, evidence] of all.entries()) {
    const { segment, isVisible } = evidence.view;
    const { vectors, data } = segment;
    if (vectors?.dimensions !== question.dimensions) continue;
    const compare = comparerFor(question);
    const cosines = evidence.passageVector;
    merits[at]?.forEach((merit, slot) => {
      const first = data.passageStarts[slot] as number;
      const end = data.passageStarts[slot + 1] as number;
      if (!isVisible[slot] || merit < least || first === end) return;
      compare(vectors, first, end, cosines);
      let sum = 0;
      for (let passage = first; passage < end; passage++) sum += cosines[passage] as number;
      evidence.fileVector[slot] = sum / (end - first);
      evidence.isCompared[slot] = 1;
    });
    if (pacer.isDue()) await pacer.rest();
  }
}

/** By slot: how well a file does by its words, its path and the names that it defines. */
function meritsOf(all: Evidence[]): Float32Array[] {
  const forFile = WEIGHTS.evidence.file / (maximumOf(all.map(({ file }) => file)) || 1);
  const forPath = WEIGHTS.evidence.path / (maximumOf(all.map(({ path }) => path)) || 1);
  return all.map(({ file, path, bestDefinition }) => {
    const merits = new Float32Array(file.length);
    for (let slot = 0; slot < merits.length; slot++) {
      merits[slot] = (file[slot] as number) * forFile + (path[slot] as number) * forPath;
      if (bestDefinition[slot] !== 0) (merits[slot] as number) += WEIGHTS.evidence.mentioned;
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
