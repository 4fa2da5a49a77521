/** What a run left in its declared outputs. */

import { constants } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import {
  checkDeadline,
  HubError,
  jsonBytes,
  newId,
  preview,
  printable,
  refTo,
} from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import type { StampedFiles } from '@repohub/core/file-sets';
import { sameStamp } from '@repohub/core/files';
import { JunitError, OtherXmlError, parseJunit, type TestCase } from '@repohub/core/junit';
import type { Manifest } from '../catalog/manifest.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { Observation, RunnerContext } from '../context.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import { maskText } from '../processes/masker.ts';
import type { CachedOutput } from '../schema.ts';
import { noteProblem } from './receipt.ts';
import type { Receipt } from './replies.ts';

const MAX_ARTIFACTS = 256;
const MAX_CACHED_FILES = 10_000;
const MAX_ARTIFACT_BYTES = 64 * 1024 * 1024;
const MAX_RUN_BYTES = 512 * 1024 * 1024;

const MAX_REPORT_BYTES = 16 * 1024 * 1024;
const MAX_TOTAL_BYTES = 64 * 1024 * 1024;
const MAX_FAILURES = 20;
const MAX_FAILURE_BYTES = 8192;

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
  unmatchedGlobs: string[];
  isPartial: boolean;
}

export function listOutputs(view: WorktreeView, { outputs }: Manifest): Promise<StampedFiles> {
  return view.stampsOf({ root: view.project.root, globs: outputs, followsLinks: false });
}

export async function collectOutputs(
  context: RunnerContext,
  view: WorktreeView,
  { id: runId, resolved }: PreparedRun,
  before: StampedFiles,
  isForCache: boolean,
): Promise<Outputs> {
  const { manifest } = resolved.entry;
  const { files, unmatchedGlobs, unseen } = await listOutputs(view, manifest);
  const hasUnseen = unseen.length > 0;
  const written = [...files].filter(([path, now]) => {
    const then = before.files.get(path);
    return !then || !sameStamp(then, now);
  });
  const isWhole = isForCache && files.size <= MAX_CACHED_FILES;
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
      stored.push(output);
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

/** Adds to the receipt what the JUnit reports among the files that the run wrote say. */
export async function readTestReports(
  root: string,
  written: string[],
  secrets: string[],
  receipt: Receipt,
): Promise<void> {
  const reports: TestCase[][] = [];
  let room = MAX_TOTAL_BYTES;
  for (const path of written.filter((name) => /\.xml$/i.test(name))) {
    try {
      const { bytes } = readProjectFile(
        { root },
        path,
        'The report',
        Math.min(MAX_REPORT_BYTES, room),
      );
      room -= bytes.length;
      if (bytes.includes('<testsuite')) reports.push(parseJunit(bytes.toString()).cases);
    } catch (error) {
      if (!(error instanceof JunitError || error instanceof HubError)) throw error;
      if (error instanceof OtherXmlError) continue;
      noteProblem(
        receipt,
        `${printable(path)} was not read for tests: ${maskText(error.message, secrets)}`,
      );
    }
    await nextTurn();
  }
  if (reports.length === 0) return;

  const cases = reports.flat();
  const withStatus = (status: TestCase['status']): TestCase[] =>
    cases.filter((test) => test.status === status);
  const shown = (text: string, length: number): string =>
    preview(maskText(stripVTControlCharacters(text), secrets), length);
  let bytes = 0;
  const failures = withStatus('failed')
    .slice(0, MAX_FAILURES)
    .map(({ id, message }) => ({ name: shown(id, 200), message: message && shown(message, 400) }))
    .filter((failure) => {
      bytes += jsonBytes(failure);
      return bytes <= MAX_FAILURE_BYTES;
    });
  receipt.tests = {
    passed: withStatus('passed').length,
    failed: withStatus('failed').length,
    skipped: withStatus('skipped').length,
    failures,
  };
}
