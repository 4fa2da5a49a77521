/** Carries out a run that has passed its gates: by its command, or from the cache. */

import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { HubError, messageOf, refTo } from '@repohub/core';
import { type StampedFiles, writtenPaths } from '@repohub/core/file-sets';
import type { CacheEntry } from '../cache/cache-store.ts';
import { publishResult } from '../cache/publish.ts';
import { replaceFolder, restoreMissing } from '../cache/restore.ts';
import { isolatedRootOf, timeoutOf } from '../catalog/manifest.ts';
import { describeChanges, fingerprintOf } from '../checks/basis.ts';
import { toolsOf } from '../checks/resolve.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { RunnerContext } from '../context.ts';
import { secretsIn } from '../processes/environment.ts';
import { type Ending, STREAM_NAMES, type Streams } from '../processes/messages.ts';
import { Sandbox } from '../processes/sandbox.ts';
import { hubFoldersOf, makeHubFolders, removeRawReports } from './hub-folders.ts';
import {
  type Artifact,
  collectOutputs,
  type Outputs,
  reusedArtifacts,
  writtenSince,
} from './outputs.ts';
import { readSlice } from './read-slice.ts';
import { noteProblem } from './receipt.ts';
import type { CacheReport, Receipt, RunState } from './replies.ts';
import type { Run } from './run.ts';
import { listRunnerReports, readResults, reuseResults } from './test-results.ts';

/** For reading inputs and outputs around a run, when no caller's limit applies. */
const READING_TIME_MS = 10 * 60_000;
const MAX_NAMED_INPUTS = 10;
const LAST_WORDS_BYTES = 4096;

export type Outcome = Required<Pick<Receipt, 'state' | 'termination_reason'>>;

export const CANCELLED: Outcome = { state: 'cancelled', termination_reason: 'cancelled' };

export function freshView(context: RunnerContext, run: Run): WorktreeView {
  return context.view({
    project: run.plan.resolved.project,
    deadline: Date.now() + READING_TIME_MS,
  });
}

export function perform(context: RunnerContext, run: Run): Promise<Outcome> {
  const { entry } = run.plan.cache;
  run.receipt.started_at = new Date().toISOString();
  if (entry) return reuse(context, run, entry);
  return execute(context, run).finally(() =>
    removeRawReports(context, run.id).catch(context.logFailure),
  );
}

async function reuse(context: RunnerContext, run: Run, stored: CacheEntry): Promise<Outcome> {
  const { outputs, folders } = stored;
  const { receipt, plan } = run;
  const { project, entry } = plan.resolved;
  receipt.state = 'materializing';
  const job = {
    view: freshView(context, run),
    blobs: context.blobs,
    runId: run.id,
    outputs,
    folders,
  };
  const isolated = isolatedRootOf(entry.manifest);
  try {
    if (isolated === undefined) {
      await restoreMissing(job);
    } else {
      const isolatedRoot = path.join(project.root, isolated);
      await run.noteLeftovers({ isolatedRoot });
      await replaceFolder(job, isolatedRoot);
    }
  } catch (error) {
    noteProblem(receipt, `${messageOf(error)} Prepare it again with cache_mode bypass.`);
    receipt.cache = { ...receipt.cache, status: 'rejected', reason: 'materialization_failed' };
    return { state: 'failed', termination_reason: 'cache_materialization_failed' };
  }

  noteArtifacts(run, reusedArtifacts(context, run.id, outputs));
  reuseResults(context, run, stored.sourceRunId);
  receipt.observation_partial = run.artifacts.length < outputs.length;
  receipt.cache = { ...receipt.cache, status: 'reused', reason: 'verified_entry_materialized' };
  receipt.fingerprint_after = receipt.execution_fingerprint;
  receipt.is_conclusive = true;
  receipt.exit_code = 0;
  return { state: 'reused', termination_reason: 'cache_hit' };
}

async function execute(context: RunnerContext, run: Run): Promise<Outcome> {
  const { receipt, plan } = run;
  const atStart = freshView(context, run);
  const before = await atStart.outputsOf(plan.resolved.entry.manifest);
  const reportsBefore = await listRunnerReports(atStart, plan);
  const ending = await runCommand(context, run);
  if (ending.reason === 'start_failed')
    throw new HubError('capability_not_executable', ending.problem);

  receipt.exit_code = ending.code;
  receipt.signal = ending.signal ?? undefined;
  // One signal can end both the hub and the command, which has then not failed.
  if (ending.reason === 'cancelled' || (ending.signal && run.stop.signal.aborted)) return CANCELLED;
  const outcome = { state: stateAfter(ending), termination_reason: ending.reason };

  const view = freshView(context, run);
  const warn =
    (what: string) =>
    (error: unknown): undefined => {
      receipt.observation_partial = true;
      noteProblem(receipt, `${what} could not be read afterwards: ${messageOf(error)}`);
    };
  await compareInputs(view, run).catch(warn('The inputs'));
  const isForCache =
    plan.cache.slot !== undefined &&
    outcome.state === 'completed' &&
    receipt.is_conclusive === true;
  const outputs = await observeOutputs(context, view, run, before, isForCache).catch(
    warn('The outputs'),
  );
  await observeResults(context, view, run, reportsBefore, outputs).catch(warn('The test results'));
  try {
    const publish = (): CacheReport =>
      publishResult(context, plan, { ...receipt, ...outcome }, outputs);
    if (plan.cache.slot) receipt.cache = await context.writer.transaction(publish);
  } catch (error) {
    context.logFailure(error);
    receipt.cache = { ...receipt.cache, status: 'rejected', reason: 'publish_failed' };
  }
  return outcome;
}

function stateAfter(ending: Ending): RunState {
  if (ending.reason === 'timeout') return 'timed_out';
  return ending.reason === 'completed' && ending.code === 0 ? 'completed' : 'failed';
}

async function runCommand(context: RunnerContext, run: Run): Promise<Ending> {
  const { program, argv, folder, env, entry, project, test } = run.plan.resolved;
  const { execution, outputs } = entry.manifest;
  if ('problem' in program) return { reason: 'start_failed', problem: program.problem };
  // Planned again, because an output may have become a link since.
  const sandbox = execution.sandbox
    ? Sandbox.plan(project.root, outputs, context.settings.stateDirectory)
    : undefined;
  if (typeof sandbox === 'string') return { reason: 'start_failed', problem: sandbox };

  mkdirSync(context.folderOf(run.id), { recursive: true, mode: 0o700 });
  Object.assign(run.receipt, { state: 'running', streams_retained: true });

  const folders = test && hubFoldersOf(context, run.plan);
  if (folders) makeHubFolders(folders);
  const invocation = folders && test.invoke?.(folders);
  for (const [file, text] of Object.entries(invocation?.files ?? {})) writeFileSync(file, text);
  const command = {
    file: program.file,
    argv: invocation?.argv ?? argv,
    cwd: folder,
    env: { ...env, ...invocation?.env },
  };
  const job = {
    ...(sandbox?.wrap(command, true, folders) ?? command),
    hasOneStream: test !== undefined,
    goEventsFile: test?.runner.printsGoEvents ? `${folders?.reports}/go-events.jsonl` : undefined,
    id: run.id,
    timeoutMs: timeoutOf(execution) * 1000,
    graceMs: context.settings.graceMs,
    secrets: secretsIn(env),
    folder: context.folderOf(run.id),
  };
  const removeUnwritten = sandbox?.makeOutputs();
  const { ending, streams } = await context.launcher
    .run(job, run.stop.signal, (mark) => run.noteLeftovers({ mark }).catch(context.logFailure))
    .finally(removeUnwritten);
  noteStreams(run.receipt, streams);
  const admission = test?.runner.admitsFailure;
  if (!admission || ending.reason !== 'completed' || ending.code !== 0) return ending;
  // Output that was not stored may have had the admission.
  const end = readSlice(`${job.folder}/stdout.log`, -LAST_WORDS_BYTES, LAST_WORDS_BYTES).bytes;
  return streams.stdout.failure || admission.test(end.toString()) ? { ...ending, code: 1 } : ending;
}

function noteStreams(receipt: Receipt, streams: Streams): void {
  for (const name of STREAM_NAMES) {
    const { storedBytes, omittedBytes, failure } = streams[name];
    receipt[`${name}_bytes`] = storedBytes;
    receipt[`${name}_omitted_bytes`] = omittedBytes || undefined;
    receipt[`${name}_truncated`] = omittedBytes > 0 || failure !== undefined;
    if (failure) noteProblem(receipt, `Its ${name} could not all be stored (${failure}).`);
  }
}

async function compareInputs(view: WorktreeView, { plan, receipt }: Run): Promise<void> {
  const { entry, basis, inputs: before, namedFiles } = plan.resolved;
  const [tools, after] = await Promise.all([
    toolsOf(view, entry, namedFiles),
    view.inputsOf(entry.manifest),
  ]);
  const now = { ...basis, tools, inputs: after.digest };
  const moved = [
    ...writtenPaths(before, after),
    ...(describeChanges(basis, now, []).other_changes ?? []),
  ];
  receipt.fingerprint_after = fingerprintOf(now, plan.preflight.probes);
  receipt.is_conclusive = moved.length === 0;
  if (moved.length === 0) return;
  receipt.moved_inputs = moved.slice(0, MAX_NAMED_INPUTS);
  receipt.moved_input_count = moved.length;
}

async function observeOutputs(
  context: RunnerContext,
  view: WorktreeView,
  run: Run,
  before: StampedFiles,
  isForCache: boolean,
): Promise<Outputs> {
  const outputs = await collectOutputs(context, view, run.plan, before, isForCache);
  noteArtifacts(run, outputs.artifacts);
  run.receipt.observation_partial ||= outputs.isPartial;
  return outputs;
}

async function observeResults(
  context: RunnerContext,
  view: WorktreeView,
  run: Run,
  reportsBefore: StampedFiles,
  outputs: Outputs | undefined,
): Promise<void> {
  const reports = writtenSince(reportsBefore, await listRunnerReports(view, run.plan));
  const written = { outputs: outputs?.written ?? [], runnerReports: reports.map(([path]) => path) };
  await readResults(context, run, written, view.deadline);
}

function noteArtifacts(run: Run, artifacts: Artifact[]): void {
  run.artifacts = artifacts;
  run.receipt.artifact_refs = artifacts.map(({ id }) => refTo(id));
  run.receipt.artifact_paths = artifacts.map(({ payload }) => payload.path);
}
