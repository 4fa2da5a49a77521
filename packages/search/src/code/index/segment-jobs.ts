/** What the code threads do for the code index. */

import { messageOf, type Project } from '@repohub/core';
import type { FileStamp } from '@repohub/core/files';
import { handOver } from '@repohub/core/threads';
import type { Model } from '../embeddings/embedding-model.ts';
import { retryTimeOf } from '../embeddings/remote-encoder.ts';
import { type CodeFiles, withFiles } from '../parsing/code-file.ts';
import { type FileTerms, NO_TERMS, termsOfFile } from '../ranking/file-terms.ts';
import { packSegment, type SegmentData } from '../ranking/pack-segment.ts';
import type { Vectors } from '../ranking/vectors.ts';
import type { Outline } from '../symbols/outline.ts';
import { BatchVectors } from './batch-vectors.ts';

/** The name under which the parse cache keeps a file's terms. */
const TERMS_PART = 'digest';

interface SegmentJob {
  project: Project;
  paths: string[];
  model: Model | undefined;
}

export interface BuiltSegment {
  data: SegmentData;
  /** The stamp of each file as it was read, or undefined if it could not be read. */
  stamps: (FileStamp | undefined)[];
  vectors?: Vectors;
  /** Why there are no vectors although a model was given. */
  vectorProblem?: string;
  /** When the service wants to be asked again. */
  retryAt?: number;
  saveProblem?: string;
}

async function buildSegment(files: CodeFiles, job: SegmentJob): Promise<BuiltSegment> {
  const { cache } = files;
  const vectors = job.model && new BatchVectors(job.model, cache);
  const stamps: BuiltSegment['stamps'] = [];
  const terms: FileTerms[] = [];
  for (const path of job.paths) {
    const file = files.readIfAble(path);
    stamps.push(file?.stamp);
    if (!file || file.isBinary) {
      terms.push(NO_TERMS);
      continue;
    }
    let loading: Promise<Outline> | undefined;
    const outline = (): Promise<Outline> => (loading ??= files.loadOutline(file));
    const kept = cache.get<FileTerms>(file, TERMS_PART);
    terms.push(
      kept ?? cache.put(file, TERMS_PART, termsOfFile(path, file.source, await outline())),
    );
    await vectors?.add(file, outline);
  }

  const built: BuiltSegment = { data: packSegment(terms), stamps };
  try {
    built.vectors = await vectors?.finish();
  } catch (error) {
    built.vectorProblem = messageOf(error);
    built.retryAt = retryTimeOf(error);
  }
  cache.close();
  built.saveProblem = cache.problem;
  return handOver(built, [
    ...Object.values(built.data),
    ...(built.vectors ? [built.vectors.codes] : []),
  ]);
}

export const segmentJobs = {
  buildSegment: withFiles(buildSegment),
  prune: withFiles(async ({ cache }, job: { project: Project; paths: string[] }) =>
    cache.prune(job.paths),
  ),
};
