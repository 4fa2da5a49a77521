/** Reads which lines ran from LCOV, Cobertura and Go's profiles. */

import { posix } from 'node:path';
import type { FileCoverage } from '@repohub/core';
import sax from 'sax';
import { GoPackages } from './formats/go.ts';
import type { ProjectFiles } from './project-files.ts';
import { linesOf, ReportError } from './test-result.ts';

const MAX_LINE = 1_000_000;
const GO_BLOCK = /^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$/;

type Reader = (text: string, coverage: Coverage, files: ProjectFiles) => void;

export function coverageReaderFor(sample: string): Reader | undefined {
  if (/^mode: (?:set|count|atomic)\r?$/m.test(sample.slice(0, 20))) return readGoProfile;
  if (/^\s*(?:TN|SF):/.test(sample)) return readLcov;
  return /^\s*</.test(sample) && /<coverage\s[^>]*line-rate/.test(sample)
    ? readCobertura
    : undefined;
}

/** A line is covered if any report says that it ran. */
export class Coverage {
  private readonly linesByFile = new Map<string, Map<number, boolean>>();

  /** What lies outside the project has no `file`, and is left out. */
  add(file: string | undefined, line: number, hasRun: boolean): void {
    if (!file || !Number.isInteger(line) || line < 1 || line > MAX_LINE) return;
    const lines = this.linesByFile.get(file) ?? new Map<number, boolean>();
    this.linesByFile.set(file, lines);
    lines.set(line, hasRun || lines.get(line) === true);
  }

  totals(): { covered_lines: number; total_lines: number } {
    const totals = { covered_lines: 0, total_lines: 0 };
    for (const lines of this.linesByFile.values()) {
      totals.total_lines += lines.size;
      for (const hasRun of lines.values()) totals.covered_lines += Number(hasRun);
    }
    return totals;
  }

  byFile(): FileCoverage[] {
    return [...this.linesByFile.keys()].sort().map((file) => {
      const lines = this.linesByFile.get(file) as Map<number, boolean>;
      const numbers = [...lines.keys()].sort((left, right) => left - right);
      const covered = rangesOf(numbers.filter((line) => lines.get(line)));
      return { file, covered, missed: rangesOf(numbers.filter((line) => !lines.get(line))) };
    });
  }
}

function rangesOf(lines: number[]): string {
  const starts = lines.filter((line, at) => lines[at - 1] !== line - 1);
  const ends = lines.filter((line, at) => lines[at + 1] !== line + 1);
  return starts.map((start, at) => (ends[at] === start ? start : `${start}-${ends[at]}`)).join(',');
}

function readLcov(text: string, coverage: Coverage, files: ProjectFiles): void {
  let file: string | undefined;
  for (const line of linesOf(text)) {
    if (line.startsWith('SF:')) file = files.find(line.slice(3));
    if (!line.startsWith('DA:')) continue;
    const [number, hits] = line.slice(3).split(',');
    coverage.add(file, Number(number), Number(hits) > 0);
  }
}

function readGoProfile(text: string, coverage: Coverage, files: ProjectFiles): void {
  const packages = new GoPackages(files);
  for (const block of linesOf(text)) {
    const [, name, first, last, hits] = GO_BLOCK.exec(block) ?? [];
    const file = name && files.find(packages.pathOf(name) ?? name, '.');
    for (let line = Number(first); file && line <= Math.min(Number(last), MAX_LINE); line++) {
      coverage.add(file, line, Number(hits) > 0);
    }
  }
}

function readCobertura(text: string, coverage: Coverage, files: ProjectFiles): void {
  const sources: string[] = [];
  let openTag = '';
  let file: string | undefined;
  const parser = sax.parser(true, { trim: true });
  parser.onopentag = ({ name, attributes }) => {
    const { filename = '', number, hits } = attributes as Record<string, string | undefined>;
    openTag = name;
    if (name === 'line') coverage.add(file, Number(number), Number(hits) > 0);
    if (name !== 'class') return;
    const places = [...sources.map((source) => posix.join(source, filename)), filename];
    file = places.map((place) => files.find(place)).find(Boolean);
  };
  parser.ontext = (source) => {
    if (openTag === 'source') sources.push(source);
  };
  parser.onerror = () => {
    throw new ReportError(`it is not well-formed XML at line ${parser.line + 1}`);
  };
  parser.write(text).close();
}
