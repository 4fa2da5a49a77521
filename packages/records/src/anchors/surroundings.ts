import type { LineRange, Surroundings } from './anchor.ts';
import { type FileLines, HAS_SUBSTANCE } from './file-lines.ts';
import { linesOf } from './source-file.ts';

/** Fewer lines than this can turn up elsewhere by chance. */
export const DISTINCTIVE_LINES = 3;
/** A line up to its value: `  replicas:` or `const limit =`. */
const LEAD = /^[^=:("']*[=:(]/;

/**
 * The places that could be taken for the cited one: its copies, and for a short text also the
 * lines that give the same name another value, since one edit turns such a line into a copy.
 */
export function twinsOf(file: FileLines, cited: string): number[] {
  const lines = linesOf(cited);
  const lead = lines.length < DISTINCTIVE_LINES ? LEAD.exec(lines[0] ?? '')?.[0] : undefined;
  return file.placesOf(lead && HAS_SUBSTANCE.test(lead) ? lead : cited);
}

export function surroundingsOf(file: FileLines, range: LineRange): Surroundings {
  const cited = file.textOf(range);
  const start = range.start - 1;
  const length = range.end - start;
  const above = file.neighbours(start - 1, -1);
  const below = file.neighbours(range.end, 1);
  const twins = twinsOf(file, cited);
  const others = twins.filter((twin) => twin !== start);
  return {
    above,
    below,
    twinAbove: mostLines(others.map((twin) => file.agreement(above, twin - 1, -1))),
    twinBelow: mostLines(others.map((twin) => file.agreement(below, twin + length, 1))),
    copies: file.placesOf(cited).length,
    twins: twins.length,
    ordinal: twins.indexOf(start),
  };
}

function mostLines(agreements: number[]): number {
  return Math.floor(Math.max(0, ...agreements));
}
