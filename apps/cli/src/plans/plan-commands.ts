import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '@repohub/core';
import type { PlansReply, ReadReply, Recovered } from '@repohub/workplan';
import { Option } from 'commander';
import { type CliCommand, type CommonOptions, projectName } from '../command-parts.ts';
import { type Answer, HubClient, withHub } from '../hub-client.ts';
import { printResult } from '../output.ts';
import { addReviewCommands } from './review-commands.ts';

/** An edit can make evidence stale without changing the plan, so the plan is polled. */
const WATCH_INTERVAL_MS = 1000;
const PAGE_BYTES = 1_048_576;
const CLEAR_SCREEN = '\u001b[H\u001b[2J';

type PlanOptions = CommonOptions & { project?: string; watch?: boolean; list?: boolean };

export function addPlanCommands(program: CliCommand): void {
  const plan = program
    .subcommand(
      'plan [id]',
      "show a plan's progress, tasks and evidence; the latest active one if none is named",
    )
    .example('plan --watch')
    .projectOption()
    .option('--watch', 'show it again whenever it or its evidence changes')
    .addOption(new Option('--list', "list the worktree's plans").conflicts('watch'))
    .jsonOption();
  plan.onRun<PlanOptions, [string | undefined]>(async (options, id) => {
    const client = new HubClient(options);
    if (options.list) return listPlans(client, options);
    if (options.watch) return watchPlan(() => describePlan(client, options, id));
    process.stdout.write(`${await describePlan(client, options, id)}\n`);
  });

  addReviewCommands(plan);
  plan
    .subcommand(
      'recover [id]',
      'rebuild the plans that the database has lost from their events.jsonl, with or without a running hub',
    )
    .example('plan recover')
    .jsonOption()
    .onRun<object, [string | undefined]>(async (options, id) => {
      const hasMirrors = existsSync(path.join(new HubClient(options).directory, 'plans'));
      const results = await withHub(options, hasMirrors, (hub) =>
        hub.admin('plan.recover', { plan: id }),
      );
      printResult(
        options,
        results,
        results.map(describeRecovery).join('\n') || 'There are no plan mirrors.',
      );
      if (results.some((result) => result.outcome === 'failed')) process.exitCode = 2;
    });
}

async function allPlans(client: HubClient, options: PlanOptions): Promise<Answer<PlansReply>[]> {
  const project = projectName(options.project);
  const pages: Answer<PlansReply>[] = [];
  do {
    const cursor = pages.at(-1)?.reply.next_cursor;
    pages.push(await client.ask('workplan_list', { project, cursor }));
  } while (pages.at(-1)?.reply.next_cursor);
  return pages;
}

async function listPlans(client: HubClient, options: PlanOptions): Promise<void> {
  const pages = await allPlans(client, options);
  const plans = pages.flatMap(({ reply }) => reply.plans);
  printResult(
    options,
    plans,
    pages.map(({ text }) => text.replace(/\nMore: cursor=\S+$/, '')).join('\n'),
  );
}

async function describePlan(
  client: HubClient,
  options: PlanOptions,
  id: string | undefined,
): Promise<string> {
  const pages = id ? [] : await allPlans(client, options);
  const plans = pages.flatMap(({ reply }) => reply.plans);
  const { likeliestOf } = await import('@repohub/workplan/rendering');
  const planID = id ?? likeliestOf(plans)?.planID;
  if (!planID) return options.json ? 'null' : (pages[0]?.text ?? '');

  const read = async (input: object): Promise<ReadReply> =>
    (await client.ask<ReadReply>('workplan_read', { ...input, byte_limit: PAGE_BYTES })).reply;
  const plan = await read({ planID, view: 'full' });
  while (plan.next_cursor) {
    const page = await read({ cursor: plan.next_cursor });
    plan.tasks?.push(...(page.tasks ?? []));
    plan.next_cursor = page.next_cursor;
  }
  if (options.json) return JSON.stringify(plan, null, options.watch ? undefined : 2);

  const { displayPlan } = await import('./plan-display.ts');
  const { isTTY, columns, rows } = process.stdout;
  return displayPlan(plan, {
    hasColour: isTTY && process.stdout.hasColors(),
    columns: (isTTY && columns) || Infinity,
    rows: (isTTY && options.watch && rows) || Infinity,
  });
}

/** Watching continues through a restart of the hub. */
async function watchPlan(describe: () => Promise<string>): Promise<void> {
  for (let shown = ''; process.stdout.writable; await sleep(WATCH_INTERVAL_MS)) {
    const text = await describe().catch((error: unknown) => {
      if (shown !== '' && hasCode(error, 'backend_unavailable')) return error.message;
      throw error;
    });
    if (text !== shown)
      process.stdout.write(`${process.stdout.isTTY ? CLEAR_SCREEN : ''}${text}\n`);
    shown = text;
  }
}

function describeRecovery({ planID, outcome, revision, code, message }: Recovered): string {
  const outcomes = {
    present: 'is in the database already',
    recovered: `recovered, at revision ${revision}`,
    repaired: `recovered, at revision ${revision}, without its torn last line; the original is kept beside it`,
    failed: `not recovered: ${message} (${code})`,
  };
  return `${planID} ${outcomes[outcome]}`;
}
