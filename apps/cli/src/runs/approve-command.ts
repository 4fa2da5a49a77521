import { HubError } from '@repohub/core';
import type { AccessReply, ApprovalRequest, Decision } from '@repohub/core/approvals';
import { DURATION_TITLES } from '@repohub/core/approvals';
import { Option } from 'commander';
import { type CliCommand, type CommonOptions, projectName } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { print, printResult, remark } from '../output.ts';
import { PersonAtTerminal } from './ask-person.ts';

const ACTIONS = {
  once: 'allow one run',
  session: 'allow it for the agent session that asked',
  always: 'allow it until its manifest changes',
  deny: 'refuse the request',
  list: 'show the requests that wait, and decide none',
  grants: "show a project's grants",
  revoke: 'take back a grant, or all grants of an entry',
} as const;

type ApproveOptions = Partial<Record<keyof typeof ACTIONS, true>> &
  CommonOptions & { project?: string };

export function addApproveCommand(program: CliCommand): void {
  const approve = program
    .subcommand(
      'approve [id]',
      'see what agents ask to run or read, and decide; the id is that of a request or a catalog entry',
    )
    .example('approve lint --always');
  for (const [action, help] of Object.entries(ACTIONS)) {
    const others = Object.keys(ACTIONS).filter((other) => other !== action);
    approve.addOption(new Option(`--${action}`, help).conflicts(others));
  }
  approve.projectOption('the project of the entry; else that of the current folder').jsonOption();

  approve.onRun<ApproveOptions, [string | undefined]>(async (options, id) => {
    const client = new HubClient(options);
    if (options.grants || options.revoke) return manageGrants(client, options, id);
    const requests = await requestsFor(client, options, id);
    const decision = decisionIn(options);
    if (decision && !id) {
      throw new HubError(
        'invalid_argument',
        'Name the request or the entry. --list shows those that wait.',
      );
    }
    if (decision) {
      const request = requests[0] as ApprovalRequest;
      await client.admin('approval.decide', { request_id: request.id, decision });
      const text = `${request.prompt}\n${outcomeOf(decision)}`;
      return printResult(options, { ...request, decision }, text);
    }
    if (options.list || options.json || requests.length === 0) {
      return printResult(options, requests, describeRequests(requests));
    }
    await askAboutEach(client, requests);
  });
}

function decisionIn({ once, session, always, deny }: ApproveOptions): Decision | undefined {
  if (once) return 'once';
  if (session) return 'session';
  if (always) return 'until_changed';
  return deny && 'deny';
}

async function requestsFor(
  client: HubClient,
  options: ApproveOptions,
  id: string | undefined,
): Promise<ApprovalRequest[]> {
  const waiting = await client.admin('approval.list', {});
  if (id === undefined) return waiting;
  if (/^request-[0-9a-f]*$/.test(id)) {
    const request = waiting.find((candidate) => candidate.id === id);
    if (request) return [request];
    const message = `${id} does not wait: it was decided, has expired, or its manifest has changed.`;
    throw new HubError('record_not_found', message);
  }

  const project = projectName(options.project);
  const offer = await client.admin('approval.offer', { project, capability_id: id });
  const isAboutIt = (request: ApprovalRequest): boolean =>
    request.project === offer.project && request.capability_id === offer.capability_id;
  return [waiting.findLast(isAboutIt) ?? offer];
}

async function askAboutEach(client: HubClient, requests: ApprovalRequest[]): Promise<void> {
  const person = new PersonAtTerminal();
  try {
    for (const request of requests) {
      const decision = await person.decide(request);
      if (decision) {
        await client.admin('approval.decide', { request_id: request.id, decision });
        print(outcomeOf(decision));
      } else {
        remark(
          `Not decided. To allow it without a question: repohub approve ${request.id} --${request.durations[0]}`,
        );
        process.exitCode = 1;
      }
    }
  } finally {
    person.close();
  }
}

function outcomeOf(decision: Decision): string {
  return decision === 'deny' ? 'Refused.' : `Allowed: ${DURATION_TITLES[decision].toLowerCase()}.`;
}

function describeRequests(requests: ApprovalRequest[]): string {
  const described = requests.map((request) => `${request.id}\n${request.prompt}`);
  return described.join('\n\n') || 'No request waits.';
}

async function manageGrants(
  client: HubClient,
  options: ApproveOptions,
  id: string | undefined,
): Promise<void> {
  const project = projectName(options.project);
  const input = options.revoke ? { action: 'revoke', grant_id: id } : { action: 'status' };
  const { reply, text } = await client.ask<AccessReply>('runtime_access', { ...input, project });
  printResult(options, reply, text);
}
