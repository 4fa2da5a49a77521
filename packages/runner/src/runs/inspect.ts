import { existsSync } from 'node:fs';
import { HubError, hexOf, idIn, refTo, type Warning } from '@repohub/core';
import type { RunnerContext } from '../context.ts';
import type { Preparer } from '../prepare/preparer.ts';
import type { LogName } from '../processes/messages.ts';
import type { InspectInput } from '../tool-arguments.ts';
import type { Located, RunJob } from './locate.ts';
import type { ArtifactPayload } from './outputs.ts';
import { type InspectReply, isFinished, type Receipt, type StreamPage } from './replies.ts';
import { logOfBoth, type PageRequest, readPage, streamFile, streamSize } from './streams.ts';
import { artifactsOf, standingOf, summarise } from './summary.ts';

const DEFAULT_PAGE_BYTES = { text: 16_384, bytes: 65_536, ref: 0 } as const;
const SUMMARY_FIELDS = [
  'state',
  'capability_id',
  'ready',
  'started_at',
  'finished_at',
  'exit_code',
  'termination_reason',
  'stdout_bytes',
  'stderr_bytes',
  'stdout_truncated',
  'stderr_truncated',
  'streams_retained',
  'observation_partial',
  'artifact_refs',
] as const;

export function cancelRun(preparer: Preparer, { id, plan, run, receipt }: Located): void {
  if (plan) {
    preparer.plans.delete(id);
    Object.assign(receipt, { state: 'cancelled', termination_reason: 'cancelled' });
  } else if (run && !isFinished(receipt.state)) {
    run.stop.abort();
  } else if (receipt.state !== 'cancelled') {
    throw new HubError('run_state_conflict', `The run has already ended as ${receipt.state}.`);
  }
}

export async function inspectRun(
  context: RunnerContext,
  found: Located,
  { input, deadline }: RunJob<InspectInput>,
): Promise<InspectReply> {
  const { id, receipt } = found;
  const { action } = input;
  const isAboutRun = action === 'status' || action === 'detail' || action === 'cancel';
  const reply: InspectReply = {
    ...(await summarise(context, found, isAboutRun)),
    run: {
      run_id: id,
      receipt_ref: found.plan ? undefined : refTo(id),
      ...fieldsOf(context, found, input),
    },
  };
  if (action === 'detail' && receipt.artifact_refs.length > 0)
    reply.artifacts = artifactsOf(receipt);
  if (isAboutRun)
    return { ...reply, ...(await standingOf(context, found, deadline, reply.warnings)) };

  const { tests: _tests, artifacts: _artifacts, ...brief } = reply;
  if (action === 'tests' || action === 'coverage') {
    const byteLimit = input.byte_limit || DEFAULT_PAGE_BYTES.text;
    const job = {
      runFolder: context.folderOf(id),
      kind: action,
      offset: input.offset ?? 0,
      byteLimit,
    };
    const results = await context.results.run('readPage', job, deadline);
    if (!results) brief.warnings.push(noResults(action, receipt));
    return { ...brief, results };
  }

  const view = input.response_view ?? 'text';
  const page: PageRequest = {
    offset: input.offset ?? 0,
    length: input.byte_limit || DEFAULT_PAGE_BYTES[view],
    view,
    isGrowing: action !== 'artifact' && !isFinished(receipt.state),
    mayBeBinary: action === 'artifact',
  };
  const stream =
    action === 'artifact'
      ? await readArtifact(context, found, input.artifact_ref, page, deadline)
      : readStream(context, found, action, page);
  if (stream.availability !== 'stored')
    reply.warnings.push(unavailable(action, stream.availability));
  return { ...brief, stream };
}

function fieldsOf(
  context: RunnerContext,
  { id, receipt }: Located,
  { action, response_view }: InspectInput,
): object {
  const live = receipt.state === 'running' && {
    stdout_bytes: streamSize(context, id, 'stdout'),
    stderr_bytes: streamSize(context, id, 'stderr'),
  };
  if (action === 'detail' && response_view !== 'ref') return { ...receipt, ...live };
  const summary = Object.fromEntries(SUMMARY_FIELDS.map((field) => [field, receipt[field]]));
  const cache = { status: receipt.cache?.status, reason: receipt.cache?.reason };
  return { ...summary, ...live, cache };
}

function readStream(
  context: RunnerContext,
  found: Located,
  asked: LogName,
  page: PageRequest,
): StreamPage {
  const { id, receipt } = found;
  const name = asked === 'output' && isFinished(receipt.state) ? logOfBoth(receipt) : asked;
  const ref = `stream:${id}:${name}`;
  const file = streamFile(context, id, name);
  const hasBytes = name === 'output' || receipt[`${name}_bytes`] > 0;
  const isLost = !receipt.streams_retained || (hasBytes && !existsSync(file));
  if (isLost && isFinished(receipt.state)) return absent(ref, page, 'expired');
  return { ref, file_ref: `state:runs/${id}/${name}.log`, ...readPage(file, page) };
}

async function readArtifact(
  context: RunnerContext,
  { project, receipt }: Located,
  given: string | undefined,
  page: PageRequest,
  deadline: number,
): Promise<StreamPage> {
  const artifacts = artifactsOf(receipt);
  const only = artifacts.length === 1 && given === undefined ? artifacts[0] : undefined;
  const ref = (
    only ??
    artifacts.find(({ ref, path }) => given && (path === given || idIn(ref) === idIn(given)))
  )?.ref;
  const kept = ref && context.records.read([project], ref);
  if (!ref || !kept) {
    const message = `artifact_ref must be the ref or the path of one of the run's ${artifacts.length} artifacts. Action detail lists them.`;
    throw new HubError(given ? 'record_not_found' : 'invalid_argument', message);
  }

  const { storage, content_hash: identity } = kept.payload as unknown as ArtifactPayload;
  if (storage !== 'stored') return absent(ref, page, String(storage));
  if (!/^sha256:[0-9a-f]{64}$/.test(identity)) return absent(ref, page, 'corrupt');
  const name = `${idIn(ref)}/${hexOf(identity)}`;
  const file = context.folderOf(name);
  const actual = await context.view({ project, deadline }).contentHashOf(file);
  if (actual !== identity) return absent(ref, page, actual ? 'corrupt' : 'missing');
  return { ref, file_ref: `state:runs/${name}`, ...readPage(file, page) };
}

function absent(ref: string, { offset }: PageRequest, availability: string): StreamPage {
  return {
    ref,
    size_bytes: 0,
    offset,
    next_offset: offset,
    eof: true,
    truncated: false,
    availability,
  };
}

function noResults(kind: 'tests' | 'coverage', receipt: Receipt): Warning {
  if (receipt[kind]) {
    return {
      code: 'results_expired',
      message: 'Only the totals are kept: the list has expired, or was empty.',
    };
  }
  const message = isFinished(receipt.state)
    ? `It reported no ${kind}. The manifest needs a report among its outputs${kind === 'tests' ? ', or a test_runner' : ''}.`
    : 'Its reports are read when it ends.';
  return { code: 'no_results', message };
}

function unavailable(action: string, availability: string): Warning {
  if (action !== 'artifact') {
    return {
      code: 'stream_expired',
      message: 'No output is kept: it has expired, or no command ran.',
    };
  }
  if (availability === 'missing' || availability === 'corrupt') {
    return { code: `artifact_${availability}`, message: `The stored copy is ${availability}.` };
  }
  const message = `Its bytes are not kept (${availability}). They are only with artifact_mode capture.`;
  return { code: 'artifact_not_stored', message };
}
