/** The short account of a run that every reply about it has. */

import { HubError, nameSome, untilDeadline, type Warning } from '@repohub/core';
import { proofKeyOf } from '../checks/basis.ts';
import { resolveCheck } from '../checks/resolve.ts';
import type { RunnerContext } from '../context.ts';
import type { LogName, StreamState } from '../processes/messages.ts';
import { judgeProof } from '../proof/judge-proof.ts';
import { passingLinesIn } from '../results/passing-log.ts';
import type { Located } from './locate.ts';
import { readSlice } from './read-slice.ts';
import { isFinished, type Receipt, type RunReply } from './replies.ts';
import { logOfBoth, streamFile, tailText } from './streams.ts';

/** The end of a failure is what the caller needs, and that of a pass seldom is. */
const TAIL_BYTES = { failure: 4096, other: 1024 } as const;
/** So much of a message tells the lines of output that repeat it. A shorter one could be in any line. */
const TOLD_LENGTH = { least: 12, most: 40 } as const;
/** A runner's progress, which the counts repeat, and frames of Python's own importer. */
const NOISE = /^(?:\S+ )?[.sxXFE]* +\[ *\d+%\]$|<frozen importlib|^ +\?\?\?$/;
/** Go's verdicts on packages, which the counts repeat. */
const GO_VERDICT = /^(?:FAIL$|(?:ok {2}|FAIL)\t\S+\t(?:[\d.]+s|\(cached\))$)/;
const DOWNLOAD = /^go: (?:downloading|extracting|finding) /;
/** How pytest and Go list the failed tests, which the reply has named. */
const LISTED_FAILURE = /^(?:FAILED|ERROR) \S+::|^=+ short test summary info =+$|^ *--- FAIL: /;
/** What Go says of each package in which a filter chose nothing. */
const WITHOUT_TESTS = /^testing: warning: no tests to run$|\[no test(?:s to run| files)\]$/;
/** Colour codes can be most of it. */
const RAW_TAIL_BYTES = 32_768;
const MAX_LISTED_ARTIFACTS = 10;

/** Waits for the run to end. One that has not gets a record, since its id is about to be given out. */
export async function awaitEnd(
  context: RunnerContext,
  { run }: Located,
  waitMs: number,
): Promise<void> {
  if (!run) return;
  await untilDeadline(run.ended, Date.now() + waitMs);
  // This is written at once, or else after a restore, which the reply need not wait for.
  if (!isFinished(run.receipt.state)) run.saveProgress().catch(context.logFailure);
}

export async function summarise(
  context: RunnerContext,
  found: Located,
  hasTails = true,
): Promise<RunReply> {
  const isLive = hasTails && found.receipt.state === 'running';
  const live = isLive
    ? await context.launcher.peek({ id: found.id, count: RAW_TAIL_BYTES })
    : undefined;
  // A result is not told before it is saved.
  if (isFinished(found.receipt.state)) await found.run?.ended;
  const { receipt } = found;
  const isOver = isFinished(receipt.state);
  const passingLines =
    hasTails && receipt.tests?.failed ? passingLinesIn(context.folderOf(found.id)) : undefined;
  const tail = (name: LogName): string | undefined =>
    hasTails && receipt.streams_retained
      ? tailOf(
          streamFile(context, found.id, name),
          receipt,
          isOver ? undefined : live?.[name],
          passingLines,
        )
      : undefined;
  const hasBoth = live
    ? live.stdout.totalBytes > 0 && live.stderr.totalBytes > 0
    : logOfBoth(receipt) === 'output';
  const hasStatusOnly = !receipt.tests && isOver && typeof receipt.exit_code === 'number';
  const end = receipt.finished_at ? Date.parse(receipt.finished_at) : Date.now();
  const artifacts = artifactsOf(receipt).slice(0, MAX_LISTED_ARTIFACTS);
  return {
    status: 'ok',
    run_id: found.id,
    capability_id: receipt.capability_id,
    state: receipt.state,
    exit_code: isOver ? receipt.exit_code : undefined,
    termination_reason: receipt.termination_reason,
    duration_ms: receipt.started_at ? end - Date.parse(receipt.started_at) : undefined,
    stdout_tail: tail('stdout'),
    stderr_tail: tail('stderr'),
    output_tail: hasBoth ? tail('output') : undefined,
    tests: receipt.tests,
    judged_by: hasStatusOnly ? 'exit status only' : undefined,
    coverage: receipt.coverage,
    cache: receipt.cache?.status === 'disabled' ? undefined : receipt.cache,
    artifacts: artifacts.length > 0 ? artifacts : undefined,
    warnings: warningsOn(found),
  };
}

export function artifactsOf(receipt: Receipt): NonNullable<RunReply['artifacts']> {
  return receipt.artifact_refs.map((ref, at) => ({ ref, path: receipt.artifact_paths?.[at] }));
}

function tailOf(
  file: string,
  { state, tests }: Receipt,
  live: StreamState | undefined,
  passingLines: Set<string> | undefined,
): string | undefined {
  const slice = live
    ? { bytes: live.latest, size: live.totalBytes }
    : readSlice(file, -RAW_TAIL_BYTES, RAW_TAIL_BYTES);
  // Several failures are told by their causes, and the output would tell each of them again.
  const isExplained = (tests?.failed ?? 0) > 1;
  const told = (tests?.failures ?? [])
    .filter(({ cause_count, message = '' }) => cause_count && message.length >= TOLD_LENGTH.least)
    .map(({ message = '' }) => message.slice(0, TOLD_LENGTH.most));
  const hasFailed = state === 'failed' || state === 'timed_out';
  const hasRunTests = tests !== undefined && tests.passed + tests.failed > 0;
  const isInMessage = (words: string): boolean =>
    words.length >= TOLD_LENGTH.least &&
    (tests?.failures ?? []).some(
      ({ message, cause, cause_count }) => (!cause || cause_count) && message?.includes(words),
    );
  const addsNothing = (line: string): boolean =>
    NOISE.test(line) ||
    GO_VERDICT.test(line) ||
    (!tests?.causes_omitted && LISTED_FAILURE.test(line)) ||
    Boolean(passingLines?.has(line)) ||
    isInMessage(line.trim());
  const isRepeated = (line: string): boolean =>
    told.some((known) => line.includes(known)) ||
    (hasRunTests && WITHOUT_TESTS.test(line)) ||
    (hasRunTests && DOWNLOAD.test(line)) ||
    (Boolean(tests?.failed) && addsNothing(line));
  return tailText(slice, TAIL_BYTES[hasFailed && !isExplained ? 'failure' : 'other'], isRepeated);
}

function warningsOn({ receipt, plan, run, row }: Located): Warning[] {
  const problems = (receipt.problems ?? []).map((message) => ({ code: 'run_problem', message }));
  const warnings = [...(receipt.warnings ?? []), ...problems];
  const warn = (code: string, message: string): void => void warnings.push({ code, message });
  if (receipt.moved_input_count) {
    warn(
      'inputs_changed',
      `${nameSome(receipt.moved_inputs ?? [], receipt.moved_input_count)} changed during the run, so it is ` +
        'neither proof nor cached. Run it again. If the command itself writes there, the manifest must ' +
        'leave that out of its inputs, as with "!PATH".',
    );
  }
  if (receipt.signal && receipt.state === 'failed')
    warn('killed_by_signal', `It ended by ${receipt.signal}.`);
  if (receipt.state === 'completed' && receipt.tests?.failed) {
    warn(
      'report_disagrees',
      'The command exited with 0, which decides, but its report has failures.',
    );
  }
  if (receipt.tests && receipt.tests.passed + receipt.tests.failed === 0) {
    const isNarrowed = Object.keys(receipt.arguments ?? {}).length > 0;
    warn(
      'no_tests_ran',
      `No test ran, so this says nothing of the code.${isNarrowed ? ' Check its arguments: a filter is one plain part of a name, with no "or" and no pattern.' : ''}`,
    );
  }
  if (receipt.observation_partial && receipt.state !== 'interrupted') {
    warn('observation_partial', 'Not every output has an artifact with all that was asked for.');
  }
  if (run?.isUnsaved) {
    warn(
      'receipt_unsaved',
      'The hub cannot write to its database, so this is no proof until it can.',
    );
  }
  if (!plan && !run && !row) {
    warn(
      'receipt_imported',
      'This receipt was restored from an archive. It is evidence, not proof.',
    );
  }
  return warnings;
}

/** A result from before must not pass for one about the files as they are. */
export async function standingOf(
  context: RunnerContext,
  { id, project, row }: Located,
  deadline: number,
  warnings: Warning[],
): Promise<Pick<RunReply, 'proof'>> {
  if (row?.verdict !== 'passed' && row?.verdict !== 'failed') return {};
  try {
    const view = context.view({ project, deadline });
    const now = await resolveCheck(view, row.basis);
    const proof = await judgeProof(context, view, now);
    if (proofKeyOf(now.basis) !== row.proofKey) {
      const { detail } = await context.inputLists.changesSince(row.basis, now.basis, now.inputs);
      warnings.push({ code: 'run_outdated', message: `This run was on other bytes. ${detail}` });
    } else if (proof.standing === 'outdated' || proof.standing === 'missing') {
      warnings.push({
        code: 'run_outdated',
        message: `This run had other surroundings. ${proof.detail ?? ''}`.trim(),
      });
    } else if (proof.run_id !== id) {
      const message = `A later run on the same bytes decides: ${proof.run_id}, which ${proof.standing}.`;
      warnings.push({ code: 'run_superseded', message });
    }
    return { proof };
  } catch (error) {
    if (!(error instanceof HubError)) throw error;
    const message = `Whether it still speaks for the files is not known: ${error.message}`;
    warnings.push({ code: 'run_standing_unknown', message });
    return {};
  }
}
