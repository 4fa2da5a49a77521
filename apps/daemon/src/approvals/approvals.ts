import { HubError, preview, type ToolCall } from '@repohub/core';
import {
  type ApprovalRequest,
  type Decision,
  DURATION_TITLES,
  type Gated,
  type Refusal,
  renderRefusal,
} from '@repohub/core/approvals';
import type { Activity } from '../activity/activity.ts';
import type { Settings } from '../settings/settings.ts';
import type { StateClient } from '../state/state-client.ts';
import { ReadGrants } from './read-grants.ts';

const MAX_REASON_LENGTH = 1000;

/** `declined` decides nothing: some hosts answer so without showing the prompt to anyone. */
type Outcome = Decision | 'declined' | undefined;

/** All that waits for a person: runs, whose requests the runner keeps, and reads outside a project. */
export class Approvals {
  readonly reads: ReadGrants;
  /** A prompt stays open after its call has given up, and a repeated call waits for the same one. */
  private readonly prompts = new Map<string, Promise<Outcome>>();

  constructor(
    private readonly settings: Pick<
      Settings,
      'stateDirectory' | 'approvalWaitMs' | 'refusalMs' | 'hasRunner'
    >,
    private readonly state: StateClient,
    private readonly activity: Activity,
  ) {
    this.reads = new ReadGrants(settings.stateDirectory);
  }

  /** The oldest first. */
  async requests(): Promise<ApprovalRequest[]> {
    const ofRuns = this.mayHaveRuns ? await this.state.jobsOf('runner')('listRequests', null) : [];
    return oldestFirst([...ofRuns, ...this.reads.requests()]);
  }

  /** The requests whose refusal still lasts. The oldest first. */
  async refusals(): Promise<ApprovalRequest[]> {
    const ofRuns = this.mayHaveRuns ? await this.state.jobsOf('runner')('listRefusals', null) : [];
    return oldestFirst([...ofRuns, ...this.reads.refusals()]);
  }

  /** `through` names the token of the person who decides. A `reason` goes with a refusal only. */
  async decide(
    id: string,
    decision: Decision,
    through: string,
    reason = '',
  ): Promise<ApprovalRequest> {
    const refusal = decision === 'deny' ? this.refusalWith(reason) : undefined;
    const request =
      this.mayHaveRuns && !this.reads.pending.has(id)
        ? await this.state.jobsOf('runner')('decide', { id, decision, refusal, through })
        : this.reads.decide(id, { decision, refusal });
    this.prompts.delete(id);
    this.activity.decided(request, decision, through);
    return { ...request, refusal };
  }

  /** Tries `attempt`, and once more after asking the person through their client, if it needs approval. */
  async pass<Reply extends object>(
    call: ToolCall,
    attempt: () => Promise<Gated<Reply>>,
  ): Promise<Reply> {
    const first = await attempt();
    if (!isRequest(first)) return first;
    throwIfRefused(first.request);
    if (!call.askPerson) throw approvalRequired(first.request, false);

    const outcome = await this.ask(call, first.request);
    if (outcome === 'declined') throw declinedByClient(first.request);
    const second = await attempt();
    if (!isRequest(second)) return second;
    throwIfRefused(second.request);
    throw approvalRequired(second.request, this.prompts.has(second.request.id));
  }

  private refusalWith(reason: string): Refusal {
    const until = new Date(Date.now() + this.settings.refusalMs).toISOString();
    return { reason: preview(reason, MAX_REASON_LENGTH) || undefined, until };
  }

  private get mayHaveRuns(): boolean {
    return this.settings.hasRunner && this.state.isRunning;
  }

  private awaitDecision(id: string): Promise<Decision | undefined> {
    const waitMs = this.settings.approvalWaitMs;
    return this.mayHaveRuns && !this.reads.pending.has(id)
      ? this.state.jobsOf('runner')('awaitDecision', { id, waitMs })
      : this.reads.pending.awaitDecision(id, waitMs);
  }

  private ask(call: ToolCall, request: ApprovalRequest): Promise<Outcome> {
    const { id } = request;
    // The person may answer at a terminal instead.
    const anyDecision = this.awaitDecision(id);
    const prompt =
      this.prompts.get(id) ?? this.prompt(call, request).finally(() => this.prompts.delete(id));
    this.prompts.set(id, prompt);
    return Promise.race([prompt, anyDecision]);
  }

  private async prompt(call: ToolCall, request: ApprovalRequest): Promise<Outcome> {
    const choices = request.durations.map((value) => ({ value, title: DURATION_TITLES[value] }));
    const answer = await call.askPerson?.({ message: request.prompt, choices });
    if (answer === 'declined') return answer;
    const choice = typeof answer === 'object' ? answer.choice : undefined;
    const decision = request.durations.find((duration) => duration === choice);
    // A request that was decided elsewhere, or whose manifest has changed, takes no answer.
    if (!decision || !this.prompts.has(request.id)) return undefined;
    return this.decide(request.id, decision, call.tokenName).then(
      () => decision,
      () => undefined,
    );
  }
}

function oldestFirst(requests: ApprovalRequest[]): ApprovalRequest[] {
  return requests.sort((left, right) => left.requested_at.localeCompare(right.requested_at));
}

function isRequest<Reply extends object>(
  result: Gated<Reply>,
): result is { request: ApprovalRequest } {
  return 'request' in result;
}

function approvalRequired(
  { id, capability_id, path }: ApprovalRequest,
  isPromptOpen: boolean,
): HubError {
  const way = isPromptOpen ? 'answer the open prompt, or to run' : 'run';
  const need = path
    ? `Reading ${JSON.stringify(path)} needs a person's approval`
    : `${capability_id} needs a person's approval, and nothing was run`;
  return new HubError(
    'approval_required',
    `${need}. Ask the person to ${way} ` +
      `\`repohub approve ${id}\` in their own terminal, or to decide in the dashboard; then repeat this call. Do not run that yourself.`,
    { request_id: id, capability_id },
  );
}

function declinedByClient({ id, capability_id, path }: ApprovalRequest): HubError {
  const subject = path ? `read ${JSON.stringify(path)}` : `run ${capability_id}`;
  return new HubError(
    'approval_required',
    `Your host declined the prompt to ${subject}: the person said no, or was never shown it. Ask them. ` +
      `The request stays open for \`repohub approve ${id}\` in their own terminal, and in the dashboard. Do not run that yourself.`,
    { request_id: id, capability_id, declined: true },
  );
}

function throwIfRefused(request: ApprovalRequest): void {
  const { capability_id, refusal } = request;
  if (!refusal) return;
  const details = { capability_id, declined: true, ...refusal };
  throw new HubError('approval_required', renderRefusal(request, refusal), details);
}
