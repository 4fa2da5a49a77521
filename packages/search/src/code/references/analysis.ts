import type { CodeFiles } from '../parsing/code-file.ts';
import { Evaluator } from './evaluator.ts';
import { Hierarchy } from './hierarchy.ts';
import { Sources, type SourcesJob } from './sources.ts';

/** It is left for matching by name, for describing the hits, and for saving what was parsed. */
const SHARE_OF_TIME_KEPT = 0.3;
export interface Analysis {
  sources: Sources;
  evaluator: Evaluator;
  hierarchy: Hierarchy;
}

export async function analysisOf(
  files: CodeFiles,
  job: SourcesJob,
  wanted: string[],
): Promise<Analysis> {
  const deadline = job.deadline - (job.deadline - Date.now()) * SHARE_OF_TIME_KEPT;
  const sources = await Sources.open(files, { ...job, deadline }, wanted);
  const evaluator = new Evaluator(sources);
  return { sources, evaluator, hierarchy: new Hierarchy(evaluator) };
}
