import type { ModelStatus } from '../embeddings/embedding-model.ts';
import type { CodeIndex } from './code-index.ts';

/** With more files than this waiting, a layer that was ready is said to be building again. */
const BACKLOG = 200;

export type LayerState = 'building' | 'ready' | 'idle' | 'off' | 'error';

export interface CodeStatus {
  /** The state of symbols and ranking, which are built together. */
  state: LayerState;
  vectorState: LayerState;
  files: number;
  rankedFiles: number;
  embeddedFiles: number;
  unrankedFiles: number;
  chunks: number;
  bytes: number;
  model: ModelStatus;
  problem: string | undefined;
  saveProblem: string | undefined;
}

export function codeStatusOf(
  index: CodeIndex,
  facts: Pick<CodeStatus, 'problem' | 'saveProblem'> & { isIdle: boolean; hasCaughtUp: boolean },
  model: ModelStatus,
): CodeStatus {
  const { isIdle, hasCaughtUp, problem, saveProblem } = facts;
  const counts = { rankedFiles: 0, embeddedFiles: 0, chunks: 0, bytes: 0 };
  for (const { segment, liveCount, isLive } of index.segments) {
    const starts = segment.data.chunkStarts;
    counts.rankedFiles += liveCount;
    counts.embeddedFiles += segment.vectors ? liveCount : 0;
    counts.bytes += segment.byteLength;
    isLive.forEach((each, slot) => {
      counts.chunks += each * ((starts[slot + 1] as number) - (starts[slot] as number));
    });
  }

  let state: LayerState = hasCaughtUp && index.pending.size <= BACKLOG ? 'ready' : 'building';
  if (isIdle) state = 'idle';
  if (problem) state = 'error';
  const lacksVectors = model.state === 'loading' || counts.embeddedFiles < counts.rankedFiles;
  let vectorState: LayerState = state === 'ready' && lacksVectors ? 'building' : state;
  if (model.state === 'off' || model.state === 'error') vectorState = model.state;

  const unrankedFiles = index.unranked.size;
  const files = index.fileCount - unrankedFiles;
  return { state, vectorState, files, unrankedFiles, ...counts, model, problem, saveProblem };
}
