import { type Proof, plural, preview, printable, renderWarnings } from '@repohub/core';
import { commandLine, quoted, renderRefusal } from '@repohub/core/approvals';
import { renderResults, renderTests } from './render-tests.ts';
import {
  type CacheReport,
  type InspectReply,
  isFinished,
  type PrepareReply,
  type RunReply,
  type StreamPage,
} from './replies.ts';

export function renderPlan({ plan, warnings }: PrepareReply): string {
  const command = preview(commandLine(plan.executable_ref, plan.argv), 400);
  const folder = plan.cwd === '.' ? '' : ` in ${quoted(plan.cwd)}`;
  const asks = plan.approval === 'required' ? ", which will ask for the person's approval" : '';
  const next = plan.ready
    ? `Next: run_execute with that plan_id${asks}.`
    : 'Not ready: mend the above, and prepare again.';
  return [
    `plan ${plan.id}: ${command}${folder} (${plural(plan.input_count, 'input')}, limit ${plan.timeout_sec} s)`,
    ...renderProof(plan.proof, false),
    ...renderCache(plan.cache),
    ...renderWarnings(warnings),
    plan.refusal ? renderRefusal(plan, plan.refusal) : next,
  ].join('\n');
}

export function renderProof(proof: Proof | undefined, tellsMissing: boolean): string[] {
  if (!proof) return [];
  const { standing, run_id, detail } = proof;
  if (standing === 'missing') return tellsMissing ? ['It has no pass in this worktree.'] : [];
  if (standing === 'outdated') return [`Its last pass, ${run_id}, is outdated. ${detail}`];
  const place = proof.ran_in ? `, which ran in ${proof.ran_in}` : '';
  return [`It ${standing} on the inputs as they are now, in ${run_id}${place}.`];
}

function renderCache(cache: CacheReport | undefined): string[] {
  if (!cache || cache.status === 'disabled') return [];
  return [`cache ${cache.status} (${cache.reason})${cache.detail ? `: ${cache.detail}` : ''}`];
}

/** Output comes last and is indented, so that none of it can pass for the hub's own words. */
export function renderRun(reply: RunReply, more: string[] = []): string {
  const { tests, coverage, artifacts = [] } = reply;
  const lines = [headlineOf(reply), ...renderCache(reply.cache), ...renderWarnings(reply.warnings)];
  if (reply.proof?.run_id === reply.run_id && reply.proof.standing !== 'outdated') {
    lines.push('Its inputs have not changed since.');
  }
  if (reply.joined)
    lines.push('It was already running on these files, so no second run was started.');
  if (tests) lines.push(...renderTests(tests));
  if (coverage)
    lines.push(`coverage: ${coverage.covered_lines} of ${plural(coverage.total_lines, 'line')}`);
  for (const { ref, path } of artifacts) lines.push(`artifact ${path ? printable(path) : ref}`);
  if (reply.state === 'prepared') lines.push('Not started: call run_execute.');
  else if (!isFinished(reply.state))
    lines.push('Not ended. To wait for it, call run_inspect with wait_ms; action cancel stops it.');
  return [...lines, ...more, ...renderOutput(reply)].join('\n');
}

function renderOutput({ state, tests, output_tail, stdout_tail, stderr_tail }: RunReply): string[] {
  // The counts say all about a suite that passed. Of a single test, what it prints may be the point.
  if (state === 'completed' && tests && tests.passed > 1 && !tests.failed) return [];
  if (output_tail) return block('output', output_tail);
  return [...block('stdout', stdout_tail), ...block('stderr', stderr_tail)];
}

export function renderInspection(reply: InspectReply): string {
  const { run, stream, results } = reply;
  if (results) return renderRun({ ...reply, cache: undefined }, renderResults(results));
  if (stream) return renderRun({ ...reply, cache: undefined }, renderPage(stream));
  const isWhole = 'execution_fingerprint' in run;
  const { artifact_refs: _refs, artifact_paths: _paths, tests: _tests, ...receipt } = run;
  return renderRun(reply, isWhole ? [`receipt ${JSON.stringify(receipt)}`] : []);
}

function headlineOf(reply: RunReply): string {
  const { capability_id, run_id, state, exit_code, termination_reason, duration_ms } = reply;
  const facts = [
    `${printable(capability_id)} ${state}`,
    typeof exit_code === 'number' && `exit ${exit_code}`,
    state === 'failed' && termination_reason !== 'completed' && termination_reason,
    duration_ms !== undefined && `${(duration_ms / 1000).toFixed(1)} s`,
  ];
  const note = reply.judged_by ? `; ${reply.judged_by}` : '';
  return `${facts.filter(Boolean).join(', ')} (${run_id})${note}`;
}

function renderPage(page: StreamPage): string[] {
  if (page.availability !== 'stored') return [];
  const next = page.eof ? 'the end' : `next offset ${page.next_offset}`;
  const place = `bytes ${page.offset} to ${page.next_offset} of ${page.size_bytes}, ${next}`;
  if (page.text) return block(place, page.text);
  return page.bytes_base64 ? block(`${place}, as base64`, page.bytes_base64) : [place];
}

function block(title: string, text: string | undefined): string[] {
  if (!text?.trim()) return [];
  return [`${title}:`, text.trimEnd().replace(/^/gm, '  ')];
}
