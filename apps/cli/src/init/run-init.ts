/** The conversation of `repohub init`: what it will do, the person's answers, and what comes next. */
import { HubError, hasCode, isInside, resolveLinks } from '@repohub/core';
import type { CatalogReply } from '@repohub/runner';
import { packaged } from '../connect/set-up.ts';
import { HubClient } from '../hub-client.ts';
import { print, remark, shellWord } from '../output.ts';
import { PersonAtTerminal } from '../runs/ask-person.ts';
import { MODEL_NOTICE, switchEmbeddingsOff, wouldFetchModel } from './embeddings-choice.ts';
import { type InitOptions, type Step, Steps, shortPath } from './steps.ts';

type Entry = CatalogReply['items'][number] & { id: string };

export async function runInit(folder: string | undefined, options: InitOptions): Promise<void> {
  const client = new HubClient(options);
  const isRunning = await client.isRunning();
  const steps = new Steps(client, isRunning);
  if (options.embeddings) {
    // A hub that starts from here would inherit another choice, which wins over the file's.
    process.env.REPOHUB_EMBEDDINGS = options.embeddings;
    steps.list.push(...switchEmbeddingsOff(client.directory, isRunning));
  }
  await steps.startHub();
  await steps.register(folder);
  if (options.connect) await steps.connectHosts();
  if (options.catalog) await steps.draftChecks();

  const offersModel = !isRunning && wouldFetchModel(client.directory);
  const isAsking = !options.yes && !options.print && process.stdin.isTTY;
  print(describe(steps));
  if (offersModel && !isAsking)
    print(`${MODEL_NOTICE}\nIt will, unless you pass --embeddings off.\n`);
  if (options.print) return;

  const person = isAsking ? new PersonAtTerminal() : undefined;
  try {
    if (steps.list.length > 0 && !options.yes && !(await person?.agrees('Go ahead?'))) {
      const remedy = person ? '' : ' There is no terminal to ask at, so pass --yes.';
      throw new HubError('approval_required', `Nothing was changed.${remedy}`);
    }
    if (person && offersModel && !(await person.agrees(`${MODEL_NOTICE}\nFetch it?`)))
      steps.list.unshift(...switchEmbeddingsOff(client.directory, isRunning));
    for (const step of steps.list) print(await step.perform());

    const entries = await runnableEntries(client, steps.root);
    const check = mainOf(entries);
    if (person && check?.approval === 'required')
      await offerApproval(client, person, steps.root, check.id);
    print(describeNext(client, steps, entries));
  } finally {
    person?.close();
  }
  if (steps.hasLeftHostOut) process.exitCode = 1;
}

function describe({ notes, list }: Steps): string {
  const linesOf = ({ intent, details = [] }: Step): string[] => [
    `  ${intent}`,
    ...details.map((detail) => `    ${detail}`),
  ];
  if (list.length === 0) return [...notes, 'Nothing is left to set up.'].join('\n');
  const paragraphs = [['repohub init will:', ...list.flatMap(linesOf)], notes];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? [...lines, ''] : [])).join('\n');
}

/** The entry that a first plan will name. */
function mainOf(entries: Entry[] = []): Entry | undefined {
  return entries.find(({ id }) => id === 'test') ?? entries[0];
}

/** Undefined where the hub's runner is switched off. */
async function runnableEntries(client: HubClient, project: string): Promise<Entry[] | undefined> {
  const input = { mode: 'list', project, item_limit: 500, byte_limit: 1_048_576 };
  try {
    const { reply } = await client.ask<CatalogReply>('catalog_query', input);
    return reply.items.filter(
      (item): item is Entry => item.kind === 'catalog_item' && item.execution_available,
    );
  } catch (error) {
    if (hasCode(error, 'unsupported_operation')) return undefined;
    throw error;
  }
}

/** A no is not recorded as a refusal, so an agent can still ask when it needs the check. */
async function offerApproval(
  client: HubClient,
  person: PersonAtTerminal,
  project: string,
  capability_id: string,
): Promise<void> {
  const { id, prompt } = await client.admin('approval.offer', { project, capability_id });
  remark(`\nA check runs only once you have approved it.\n${prompt}`);
  if (!(await person.agrees('Let agents run it until its manifest changes?')))
    return print('Not approved. You will be asked when it is needed.');
  await client.admin('approval.decide', { request_id: id, decision: 'until_changed' });
  print(`Approved ${capability_id}.`);
}

function describeNext(client: HubClient, steps: Steps, entries: Entry[] | undefined): string {
  const { root, hosts, hasDraftsToCommit } = steps;
  const inHosts = [...hosts.values()]
    .flat()
    .map((step) => step.replace(/^./, (first) => first.toUpperCase()));
  const agents = new Intl.ListFormat('en', { type: 'disjunction' }).format(hosts.keys());
  const check = mainOf(entries);
  const checkStep = check
    ? `See that the check passes: ${client.commandLine(`run ${shellWord(check.id)}`)}`
    : `Give the project a check, without which no task is proven: ${pageAt('runner.md')}`;
  const next = [
    ...(isInside(root, resolveLinks('.')) ? [] : [`Go to the project: cd ${shellWord(root)}`]),
    ...(entries ? [checkStep] : []),
    ...(hasDraftsToCommit ? ['Read the drafts in catalog/, and commit them'] : []),
    ...inHosts,
    hosts.size > 0
      ? `Start ${agents} here, and ask for a change "with a repohub plan"`
      : `Connect an agent, or make a plan by hand: ${pageAt('tutorial.md')}`,
    `Review the plan: ${client.commandLine('plan report')}`,
  ];
  return ['\nNext:', ...next.map((step, at) => `  ${at + 1}. ${step}`)].join('\n');
}

function pageAt(name: string): string {
  return shortPath(packaged(`../docs/${name}`));
}
