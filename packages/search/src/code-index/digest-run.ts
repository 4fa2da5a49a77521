/** Makes one segment of a run of files, in a code thread. */

import { HubError, messageOf } from '@repohub/core';
import type { FileStamp } from '@repohub/core/files';
import { handOver } from '@repohub/core/threads';
import type { Model } from '../embeddings/encoder.ts';
import { retryTimeOf } from '../embeddings/remote-encoder.ts';
import { RunVectors } from '../embeddings/run-vectors.ts';
import type { Vectors } from '../embeddings/vectors.ts';
import { digestOf, type FileDigest, NO_DIGEST } from '../ranking/digest.ts';
import { packSegment, type SegmentData } from '../ranking/pack-segment.ts';
import type { Outline } from '../symbols/outline.ts';
import type { CodeFile, CodeFiles } from './code-file.ts';
import type { CodeSite } from './code-site.ts';

export interface DigestJob {
  site: CodeSite;
  paths: string[];
  model: Model | undefined;
}

export interface DigestedRun {
  data: SegmentData;
  /** Of each file as it was read; undefined if it could not be. */
  stamps: (FileStamp | undefined)[];
  vectors?: Vectors;
  /** Why a model was given and there are no vectors. */
  vectorProblem?: string;
  /** When the service wants to be asked again. */
  retryAt?: number;
  saveProblem?: string;
}

export async function digestRun(files: CodeFiles, job: DigestJob): Promise<DigestedRun> {
  const { cache } = files;
  const vectors = job.model && new RunVectors(job.model, cache);
  const stamps: DigestedRun['stamps'] = [];
  const digests: FileDigest[] = [];
  for (const path of job.paths) {
    const file = readIfAble(files, path);
    stamps.push(file?.stamp);
    if (!file || file.isBinary) {
      digests.push(NO_DIGEST);
      continue;
    }
    let loading: Promise<Outline> | undefined;
    const outline = (): Promise<Outline> => (loading ??= files.loadOutline(file));
    const kept = cache.get<FileDigest>(file, 'digest');
    digests.push(kept ?? cache.put(file, 'digest', digestOf(path, file.source, await outline())));
    await vectors?.add(file, outline);
  }

  const run: DigestedRun = { data: packSegment(digests), stamps };
  try {
    run.vectors = await vectors?.finish();
  } catch (error) {
    run.vectorProblem = messageOf(error);
    run.retryAt = retryTimeOf(error);
  }
  cache.close();
  run.saveProblem = cache.problem;
  return handOver(run, [...Object.values(run.data), ...(run.vectors ? [run.vectors.codes] : [])]);
}

export function readIfAble(files: CodeFiles, path: string): CodeFile | undefined {
  try {
    return files.read(path);
  } catch (error) {
    if (error instanceof HubError) return undefined;
    throw error;
  }
}
