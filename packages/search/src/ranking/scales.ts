/** Brings the kinds of evidence, each with a unit of its own, onto one scale. */
import type { Evidence } from './evidence.ts';
import type { Lane } from './weights.ts';

/** Maps a lane's values onto 0 to its weight. */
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

/** Models differ in how alike they find unrelated texts, so the mean is zero and the best is all. */
export function vectorScales(
  all: Evidence[],
  weights: Record<Lane, number>,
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
    // Where all are alike, the mean tells nothing.
    const mean = this.sum / (this.count || 1);
    const floor = this.maximum - mean > 1e-6 ? mean : 0;
    return { floor, factor: this.maximum > floor ? weight / (this.maximum - floor) : 0 };
  }
}

export function scaled(value: number, { floor, factor }: Scale): number {
  return value > floor ? (value - floor) * factor : 0;
}
