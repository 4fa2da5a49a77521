/** What a run left in its declared outputs. */

import { constants } from 'node:fs';
import { checkDeadline, newId, refTo } from '@repohub/core';
import type { StampedFiles } from '@repohub/core/file-sets';
import { sameStamp } from '@repohub/core/files';
import { type OutputTree, outputTreeOf, permissionsOf } from '../cache/output-tree.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { Observation, RunnerContext } from '../context.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import type { CachedOutput } from '../schema.ts';

const MAX_ARTIFACTS = 256;
const MAX_CACHED_FILES = 10_000;
const MAX_ARTIFACT_BYTES = 64 * 1024 * 1024;
const MAX_RUN_BYTES = 512 * 1024 * 1024;

export interface ArtifactPayload {
  run_ref: string;
  path: string;
  content_hash: string;
  size: number;
  storage: 'stored' | 'metadata_only' | 'not_stored_limit' | 'not_stored_error' | 'deleted';
  basis: 'observed' | 'reused';
}

export type Artifact = Observation & { payload: ArtifactPayload };

export interface Outputs {
  /** The files that the run wrote, in order. */
  written: string[];
  artifacts: Artifact[];
  /** For a run that may be cached: every output, if every one could be stored. */
  stored: CachedOutput[] | undefined;
  /** For a run that may be cached. */
  tree: OutputTree | undefined;
  unmatchedGlobs: string[];
  isPartial: boolean;
}

export function writtenSince(before: StampedFiles, after: StampedFiles) {
  return [...after.files].filter(([path, now]) => {
    const then = before.files.get(path);
    return !then || !sameStamp(then, now);
  });
}

export async function collectOutputs(
  context: RunnerContext,
  view: WorktreeView,
  { id: runId, resolved }: PreparedRun,
  before: StampedFiles,
  isForCache: boolean,
): Promise<Outputs> {
  const { manifest } = resolved.entry;
  const after = await view.outputsOf(manifest);
  const { files, unmatchedGlobs, unseen } = after;
  const hasUnseen = unseen.length > 0;
  const written = writtenSince(before, after);
  const isWhole = isForCache && files.size + after.folders.size <= MAX_CACHED_FILES;
  const wanted = isWhole ? [...files] : written.slice(0, MAX_ARTIFACTS);

  const artifacts: Artifact[] = [];
  const stored: CachedOutput[] = [];
  let room = MAX_RUN_BYTES;
  let isPartial = hasUnseen || Math.max(wanted.length, written.length) > MAX_ARTIFACTS;
  for (const [path, { size, mode, isFile }] of wanted) {
    checkDeadline(view.deadline);
    const file = `${view.project.root}/${path}`;
    const identity = isFile ? await view.contentHashOf(file) : undefined;
    if (!identity) {
      isPartial = true;
      continue;
    }
    let storage: ArtifactPayload['storage'] = 'metadata_only';
    if (manifest.execution.artifact_mode === 'capture') {
      const fits = size <= Math.min(MAX_ARTIFACT_BYTES, room);
      const isAdded = fits && (await context.blobs.add(view, file, identity).catch(() => false));
      if (isAdded) storage = 'stored';
      else storage = fits ? 'not_stored_error' : 'not_stored_limit';
      isPartial ||= storage !== 'stored';
    }
    const output = { path, identity, size, isExecutable: Boolean(mode & constants.S_IXUSR) };
    if (storage === 'stored') {
      stored.push({ ...output, mode: permissionsOf({ mode }) });
      room -= size;
    }
    if (artifacts.length < MAX_ARTIFACTS) {
      artifacts.push(artifactOf(context, runId, output, { storage, basis: 'observed' }));
    }
  }
  const isStored = isWhole && !hasUnseen && stored.length === files.size;
  const paths = written.map(([path]) => path);
  return {
    written: paths,
    artifacts,
    stored: isStored ? stored : undefined,
    tree: isWhole ? outputTreeOf(view.project.root, before, after) : undefined,
    unmatchedGlobs,
    isPartial,
  };
}

export function reusedArtifacts(
  context: RunnerContext,
  runId: string,
  outputs: CachedOutput[],
): Artifact[] {
  return outputs
    .slice(0, MAX_ARTIFACTS)
    .map((output) => artifactOf(context, runId, output, { storage: 'stored', basis: 'reused' }));
}

function artifactOf(
  context: RunnerContext,
  runId: string,
  { path, identity, size }: CachedOutput,
  { storage, basis }: Pick<ArtifactPayload, 'storage' | 'basis'>,
): Artifact {
  const id = newId('artifact');
  const payload = { run_ref: refTo(runId), path, content_hash: identity, size, storage, basis };
  try {
    if (storage === 'stored') context.blobs.linkInto(context.folderOf(id), identity);
  } catch {
    payload.storage = 'not_stored_error';
  }
  return { id, kind: 'artifact', payload, evidenceRefs: [refTo(runId)] };
}
