import path from 'node:path';
import { HubError, resolveLinks } from '@repohub/core';
import type { AccessReply, ApprovalRequest, Decision } from '@repohub/core/approvals';
import { DURATION_TITLES, quoted, rowOf } from '@repohub/core/approvals';
import { Option } from 'commander';
import { type CliCommand, type CommonOptions, projectName } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { print, printResult, remark } from '../output.ts';
import { type Choice, PersonAtTerminal } from './ask-person.ts';

const ACTIONS = {
  once: 'allow one run',
  session: 'allow it for the agent session that asked',
  always: 'allow it until its manifest changes',
  deny: 'refuse the request; the agent is told, and cannot ask again for a while',
  list: 'show the requests that wait, and decide none',
  refused: 'show the refusals that still last',
  grants: "show a project's grants",
  revoke: 'take back a grant, or all grants of an entry',
} as const;

type ApproveOptions = Partial<Record<keyof typeof ACTIONS, true>> &
  CommonOptions & { project?: string; reason?: string };

export function addApproveCommand(program: CliCommand): void {
  const approve = program
    .subcommand(
      'approve [id]',
      'see what agents ask to run or read, and decide; the id is that of a request or a catalog entry, or the path of a file',
    )
    .example('approve lint --always');
  for (const [action, help] of Object.entries(ACTIONS)) {
    const others = Object.keys(ACTIONS).filter((other) => other !== action);
    approve.addOption(new Option(`--${action}`, help).conflicts(others));
  }
  approve.option('--reason <text>', 'with --deny: what the agent is told');
  approve.projectOption('the project of the entry; else that of the current folder').jsonOption();

  approve.onRun<ApproveOptions, [string | undefined]>(async (options, id) => {
    const client = new HubClient(options);
    if (options.reason !== undefined && !options.deny) {
      throw new HubError('invalid_argument', '--reason goes with --deny.');
    }
    if (options.refused) {
      const refused = await client.admin('approval.refusals', {});
      return printResult(options, refused, describeRequests(refused) || 'No refusal lasts.');
    }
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
      const choice = { decision, reason: options.reason };
      const request = await submit(client, requests[0] as ApprovalRequest, choice);
      const text = `${request.prompt}\n${outcomeOf(decision)}`;
      printResult(options, { ...request, decision }, text);
      if (!options.json) remarkOnRefusal(request);
      return;
    }
    if (options.list || options.json || requests.length === 0) {
      return printResult(options, requests, describeRequests(requests) || 'No request waits.');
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
  // A person may change their mind about what they refused.
  const refused = await client.admin('approval.refusals', {});
  const open = [...refused.filter(({ outdated }) => !outdated), ...waiting];
  if (/^request-[0-9a-f]*$/.test(id)) {
    const request = open.find((candidate) => candidate.id === id);
    if (request) return [request];
    const message = `${id} does not wait: it was decided, has expired, or its manifest has changed.`;
    throw new HubError('record_not_found', message);
  }
  if (id.includes('/')) {
    const file = resolveLinks(path.resolve(id));
    const request = open.findLast((each) => each.path && resolveLinks(each.path) === file);
    if (request) return [request];
    throw new HubError('record_not_found', `No agent has asked to read ${quoted(file)}.`);
  }

  const project = projectName(options.project);
  const offer = await client.admin('approval.offer', { project, capability_id: id });
  const isAboutIt = (request: ApprovalRequest): boolean =>
    request.project === offer.project && request.capability_id === offer.capability_id;
  return [open.findLast(isAboutIt) ?? offer];
}

function submit(
  client: HubClient,
  { id }: ApprovalRequest,
  choice: Choice,
): Promise<ApprovalRequest> {
  return client.admin('approval.decide', { request_id: id, ...choice });
}

async function askAboutEach(client: HubClient, requests: ApprovalRequest[]): Promise<void> {
  const person = new PersonAtTerminal();
  try {
    let left = requests;
    while (left[0]) {
      const [request, ...rest] = left;
      const choice = await person.decide(request);
      if (choice) {
        const decided = await submit(client, request, choice);
        print(outcomeOf(choice.decision));
        remarkOnRefusal(decided);
      } else {
        remark(
          `Not decided. To allow it without a question: repohub approve ${request.id} --${request.durations[0]}`,
        );
        process.exitCode = 1;
      }
      // One decision can settle other requests too.
      const waiting = new Set((await client.admin('approval.list', {})).map(({ id }) => id));
      left = rest.filter(({ id }) => waiting.has(id));
    }
  } finally {
    person.close();
  }
}

function remarkOnRefusal({ id, refusal }: ApprovalRequest): void {
  if (!refusal) return;
  const until = new Date(refusal.until).toLocaleTimeString();
  remark(`The agent cannot ask again until ${until}. To allow it after all: repohub approve ${id}`);
}

function outcomeOf(decision: Decision): string {
  return decision === 'deny' ? 'Refused.' : `Allowed: ${DURATION_TITLES[decision].toLowerCase()}.`;
}

function describeRequests(requests: ApprovalRequest[]): string {
  const described = requests.map(({ id, prompt, refusal }) => {
    const rows = [
      ...(refusal ? [['Refused', `until ${new Date(refusal.until).toLocaleString()}`]] : []),
      ...(refusal?.reason ? [['Reason', quoted(refusal.reason)]] : []),
    ];
    return [id, prompt, ...rows.map(rowOf)].join('\n');
  });
  return described.join('\n\n');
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
