import { type ChangedFile, type FileCoverage, isTestPath } from '@repohub/core';
import { structuredPatch } from 'diff';

const MAX_DIFF_LINES = 2000;

/** The changed lines that a coverage report says never ran, such as `src/a.py:4-6,9`. */
export function unrunLines(files: ChangedFile[], coverage: FileCoverage[]): string[] {
  const missedIn = new Map(coverage.map(({ file, missed }) => [file, missed]));
  return files.flatMap(({ path, before = '', after }) => {
    const missed = missedIn.get(path);
    if (!missed || after === undefined || isTestPath(path)) return [];
    const patch = structuredPatch('', '', before, after, '', '', {
      context: 0,
      maxEditLength: MAX_DIFF_LINES,
    });
    const written = patch?.hunks.map(({ newStart, newLines }) => [
      newStart,
      newStart + newLines - 1,
    ]) ?? [[1, Infinity]];
    const both = missed.split(',').flatMap((range) => {
      const [first = 0, last = first] = range.split('-').map(Number);
      return written
        .map(([start = 0, end = 0]) => [Math.max(first, start), Math.min(last, end)] as const)
        .filter(([start, end]) => start <= end)
        .map(([start, end]) => (start === end ? `${start}` : `${start}-${end}`));
    });
    return both.length > 0 ? [`${path}:${both.join(',')}`] : [];
  });
}
