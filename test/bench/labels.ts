/** Reads labelled queries in the format of MinishLab/semble's benchmark, and scores results by them. */
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

export const RESULT_COUNT = 10;

export interface Span {
  path: string;
  start_line?: number;
  end_line?: number;
}

export interface LabelledRepository {
  name: string;
  /** The folder to index. */
  folder: string;
  queries: { query: string; targets: Span[] }[];
}

interface Entry {
  query: string;
  relevant: (string | Span)[];
  secondary?: (string | Span)[];
}

function readJson<Value>(...parts: string[]): Value {
  return JSON.parse(readFileSync(path.join(...parts), 'utf8'));
}

export function readLabels(labels: string, corpora: string): LabelledRepository[] {
  const listed = readJson<{ name: string; benchmark_root?: string }[]>(labels, 'meta/repos.json');
  return listed.flatMap(({ name, benchmark_root }) => {
    const folder = path.resolve(corpora, name, benchmark_root ?? '');
    if (!existsSync(folder) || !existsSync(path.join(labels, `${name}.json`))) {
      console.error(`${name} is left out: it has no labels, or there is no ${folder}.`);
      return [];
    }
    const queries = readJson<Entry[]>(labels, `${name}.json`).map(
      ({ query, relevant, secondary = [] }) => ({
        query,
        targets: [...relevant, ...secondary].map((each) =>
          typeof each === 'string' ? { path: each } : each,
        ),
      }),
    );
    return [{ name, folder, queries }];
  });
}

/** Each target takes the rank of its first hit, and a rank counts once. */
export function ndcg(results: Span[], targets: Span[]): number {
  const gainAt = (place: number): number => 1 / Math.log2(place + 2);
  const top = results.slice(0, RESULT_COUNT);
  const places = new Set(targets.map((target) => top.findIndex((result) => hits(result, target))));
  const gain = [...places].reduce((sum, place) => (place < 0 ? sum : sum + gainAt(place)), 0);
  const ideal = targets.slice(0, RESULT_COUNT).reduce((sum, _, place) => sum + gainAt(place), 0);
  return ideal === 0 ? 0 : gain / ideal;
}

function hits(result: Span, target: Span): boolean {
  const [own, wanted] = [`/${result.path}`, `/${target.path}`];
  if (!own.endsWith(wanted) && !wanted.endsWith(own)) return false;
  const { start_line = 0, end_line = Number.POSITIVE_INFINITY } = target;
  return (result.start_line ?? 0) <= end_line && start_line <= (result.end_line ?? 0);
}
