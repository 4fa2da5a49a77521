import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { StaticEncoder } from '../../packages/search/src/code/embeddings/static-encoder.ts';
import { loadStaticTable } from '../../packages/search/src/code/embeddings/static-table.ts';
import { type LabelledRepository, RESULT_COUNT, type Span } from './labels.ts';

const SCRIPT = fileURLToPath(new URL('./python-peers.py', import.meta.url));

export interface EngineRun {
  indexMs: number;
  /** For each query. */
  results: Span[][];
}

export interface PeerRuns {
  semble: EngineRun[];
  /** Of our vector and model2vec's, for each query's text. */
  cosines: number[];
}

/** `home` is empty, so that semble finds no index of an earlier run. */
export function runPeers(
  python: string,
  model: string,
  repositories: LabelledRepository[],
  home: string,
): PeerRuns {
  const texts = repositories.flatMap(({ queries }) => queries.map(({ query }) => query));
  const output = execFileSync(python, [SCRIPT], {
    input: JSON.stringify({ model, repositories, texts, limit: RESULT_COUNT }),
    env: { ...process.env, HOME: home, XDG_CACHE_HOME: home },
    maxBuffer: 2 ** 28,
  });
  const { runs, vectors } = JSON.parse(output.toString()) as {
    runs: EngineRun[];
    vectors: number[][];
  };
  const encoder = new StaticEncoder(loadStaticTable(model));
  const cosines = texts.map((text, at) =>
    cosine([...encoder.sumOf(text.split(' '))], vectors[at] ?? []),
  );
  return { semble: runs, cosines };
}

function cosine(left: number[], right: number[]): number {
  const product = left.reduce((sum, value, at) => sum + value * (right[at] ?? 0), 0);
  return product / (Math.hypot(...left) * Math.hypot(...right));
}
