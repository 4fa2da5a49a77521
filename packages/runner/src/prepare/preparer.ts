import { digestOf, HubError, isRefusal, newId, refTo } from '@repohub/core';
import { nameOfCaller } from '@repohub/core/approvals';
import { differingPaths } from '@repohub/core/file-sets';
import { LRUCache } from 'lru-cache';
import { approvalStateOf } from '../approvals/run-requests.ts';
import { decideCache } from '../cache/decide.ts';
import { sourceRefOf } from '../catalog/manifest.ts';
import { describeChanges, fingerprintOf, proofKeyOf, withProbes } from '../checks/basis.ts';
import { type Resolved, resolveCheck } from '../checks/resolve.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { Observation, RunnerContext } from '../context.ts';
import { judgeProof } from '../proof/judge-proof.ts';
import { receiptFor, warningsAbout } from '../runs/receipt.ts';
import type { PrepareReply } from '../runs/replies.ts';
import type { ProjectJob } from '../settings.ts';
import type { PrepareInput } from '../tool-arguments.ts';
import { Inspector, type Preflight } from './preflight.ts';
import type { PreparedRun } from './prepared-run.ts';

const MAX_PLANS = 1000;
const MAX_PLANNED_FILES = 4_000_000;

export function stalePlan(cause: string, details?: Record<string, unknown>): HubError {
  return new HubError('plan_stale', `${cause} Call run_prepare again.`, details);
}

/** Prepares runs, keeps them until they expire, and checks them against the disk. */
export class Preparer {
  readonly plans: LRUCache<string, PreparedRun>;
  /** Preflight that finds the same again gets no new record. */
  private readonly preflightRefs = new LRUCache<string, string>({ max: MAX_PLANS });

  constructor(private readonly context: RunnerContext) {
    this.plans = new LRUCache({
      ttl: Math.ceil(context.settings.planLifetimeMs),
      ttlAutopurge: true,
      maxSize: MAX_PLANNED_FILES,
      sizeCalculation: (plan) =>
        Math.max(plan.resolved.inputs.count, MAX_PLANNED_FILES / MAX_PLANS),
    });
  }

  /** Makes a plan, and keeps it. */
  async plan(
    view: WorktreeView,
    { input, caller }: ProjectJob<PrepareInput>,
  ): Promise<PreparedRun> {
    const { context } = this;
    const { arguments: values, configuration } = input;
    const asked = { capabilityId: input.capability_id, arguments: values, configuration };
    const resolved = await resolveCheck(view, asked);
    checkRevision(resolved, input.capability_revision);

    const isAllowed = context.grants.authorityFor(resolved, caller) !== undefined;
    if (isAllowed) context.launcher.helper.start();
    const plan: PreparedRun = {
      id: newId('run'),
      owner: caller.owner,
      caller: nameOfCaller(caller),
      check: { ...asked, capabilityId: resolved.entry.manifest.id },
      resolved,
      ...(await this.assess(view, resolved, isAllowed, input.cache_mode)),
      preparedAt: Date.now(),
    };
    this.plans.set(plan.id, plan);
    return plan;
  }

  async prepare(job: ProjectJob<PrepareInput>): Promise<PrepareReply> {
    const { context } = this;
    const view = context.view(job);
    const plan = await this.plan(view, job);
    const { caller } = job;
    const { resolved } = plan;
    const receipt = receiptFor(plan);
    return {
      status: receipt.ready ? 'ok' : 'partial',
      plan: {
        id: plan.id,
        capability_id: receipt.capability_id,
        capability_revision: receipt.capability_revision,
        configuration: receipt.configuration,
        executable_ref: receipt.executable_ref,
        argv: resolved.argv,
        cwd: receipt.cwd,
        executable_identity: receipt.executable_identity,
        execution_fingerprint: receipt.execution_fingerprint,
        input_count: receipt.input_count,
        output_paths: resolved.entry.manifest.outputs,
        preflight_record_ref: plan.preflightRef,
        ready: receipt.ready,
        ...approvalStateOf(context, resolved, caller),
        timeout_sec: receipt.timeout_sec,
        prepared_at: receipt.prepared_at,
        expires_at: new Date(plan.preparedAt + context.settings.planLifetimeMs).toISOString(),
        cache: receipt.cache,
        proof: await judgeProof(context, view, resolved),
      },
      checks: plan.preflight.checks,
      warnings: warningsAbout(plan),
    };
  }

  /** The plan with its inputs as they are now, if nothing that it rests on has changed. */
  async recheck(view: WorktreeView, plan: PreparedRun): Promise<PreparedRun> {
    const earlier = plan.resolved;
    const resolved = await resolveCheck(view, plan.check).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      throw stalePlan(`The plan no longer holds: ${error.message}`);
    });
    if (proofKeyOf(resolved.basis) !== proofKeyOf(earlier.basis)) {
      const files = differingPaths(earlier.inputs.list, resolved.inputs.list);
      const { detail, ...changes } = describeChanges(earlier.basis, resolved.basis, files);
      throw stalePlan(`The plan is out of date. ${detail}`, changes);
    }
    return { ...plan, resolved };
  }

  /** For an approved plan: runs the probes that waited, or checks a cache hit once more. */
  async complete(view: WorktreeView, plan: PreparedRun): Promise<PreparedRun> {
    const { resolved, preflight, cache } = plan;
    const { mode, status } = cache.report;
    if (preflight.hasWaitingProbes)
      return { ...plan, ...(await this.assess(view, resolved, true, mode)) };
    if (status !== 'hit') return plan;

    const keyChecks = resolved.entry.manifest.cache?.key_checks ?? [];
    const probes = await new Inspector(this.context, view, resolved).probeAgain(
      preflight,
      keyChecks,
    );
    const { basis } = resolved;
    if (fingerprintOf(basis, probes) !== fingerprintOf(basis, preflight.probes)) {
      const [then, now] = [withProbes(basis, preflight.probes), withProbes(basis, probes)];
      throw stalePlan(`The plan is out of date. ${describeChanges(then, now, []).detail}`);
    }
    const decision = await decideCache(this.context, view, resolved, preflight, mode);
    if (decision.report.status === 'hit') return { ...plan, cache: decision };
    throw stalePlan(`The cached result can no longer be used (${decision.report.reason}).`);
  }

  private async assess(
    view: WorktreeView,
    resolved: Resolved,
    mayProbe: boolean,
    mode: PrepareInput['cache_mode'],
  ): Promise<Pick<PreparedRun, 'preflight' | 'preflightRef' | 'cache'>> {
    const preflight = await new Inspector(this.context, view, resolved).inspect(mayProbe);
    const cache = await decideCache(this.context, view, resolved, preflight, mode);
    return {
      preflight,
      cache,
      preflightRef: await this.record(resolved, preflight, view.deadline),
    };
  }

  private async record(
    resolved: Resolved,
    preflight: Preflight,
    deadline: number,
  ): Promise<string | undefined> {
    const { project, entry, basis } = resolved;
    if (entry.manifest.execution.preflight.length === 0) return undefined;
    const found = {
      capability_id: entry.manifest.id,
      capability_revision: String(entry.manifest.revision),
      configuration: basis.configuration,
      ready: preflight.isReady,
      checks: preflight.checks.map((check) => ({ ...check, summary: check.summary.slice(0, 160) })),
    };
    const key = digestOf(project.id, entry.declaration, found);
    if (!this.preflightRefs.has(key)) {
      const id = newId('environment');
      const payload = { ...found, observed_at: new Date().toISOString() };
      const evidenceRefs = [sourceRefOf(entry)];
      const observation: Observation = { id, kind: 'environment', payload, evidenceRefs };
      const { writer, records } = this.context;
      await writer.transaction(() => records.keep(project, [observation]), { deadline });
      this.preflightRefs.set(key, refTo(id));
    }
    return this.preflightRefs.get(key);
  }
}

function checkRevision({ entry: { manifest } }: Resolved, expected: string | undefined): void {
  if (expected === undefined || expected === String(manifest.revision)) return;
  throw new HubError(
    'plan_stale',
    `${manifest.id} is at revision ${manifest.revision}. Pass that, or leave capability_revision out.`,
  );
}
