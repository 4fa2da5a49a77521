/**
 * The thread that owns durable state. Records, the runner and the workplan live here, call each other
 * directly, and share one writer. Each is opened when it is first needed.
 */

import path from 'node:path';
import type { Counts, Project, WrittenFiles } from '@repohub/core';
import { HubError, type Owners, sumCounts } from '@repohub/core';
import type { StateResources } from '@repohub/core/capability';
import { joinDatabase, type Statement, Writer } from '@repohub/core/database';
import { type AskWatcher, FileHasher } from '@repohub/core/file-sets';
import { Checkout, gitThrough } from '@repohub/core/git';
import { HelperProcess } from '@repohub/core/helper';
import { stateFiles } from '@repohub/core/hub';
import type { JobRequest } from '@repohub/core/threads';
import { attempt, callParent, type JobRunner, serveJobs, valueIn } from '@repohub/core/threads';
import type { RunnerSettings } from '@repohub/runner';
import { createSymbolLocator } from '@repohub/search/symbol-locator';
import { workerData } from 'piscina';
import { adoptions, CAPABILITIES, type StateName, type StateOf } from '../capabilities.ts';

export interface StateSettings {
  stateDirectory: string;
  hasSearch: boolean;
  hasRunner: boolean;
  runner: RunnerSettings;
  workplan: { autoStart: boolean };
  hasRecords: boolean;
}

/** What this thread tells the HTTP thread, and what it asks of search. */
export type StateNotices = {
  logFailure(error: unknown): void;
  runEnded(state: string): void;
  writtenSince(job: {
    project: Project;
    time: number;
    deadline: number;
  }): Promise<WrittenFiles | undefined>;
  changesSince: AskWatcher;
  lapsedBefore(sessions: string[]): number[];
};

const settings = workerData as StateSettings;
const { stateDirectory } = settings;
const notify: JobRunner<StateNotices> = callParent;

const database = joinDatabase(path.join(stateDirectory, stateFiles.database));
const resources: StateResources = {
  stateDirectory,
  writer: new Writer(database),
  hasher: new FileHasher((question) => notify('changesSince', question)),
  helper: new HelperProcess(new URL('./helper-process.js', import.meta.url), [
    path.join(stateDirectory, 'pipes-'),
  ]),
  logFailure: (error) => void notify('logFailure', error).catch(() => undefined),
};
const locator = createSymbolLocator();
const symbols = settings.hasSearch ? locator : undefined;
const executeGit = gitThrough(resources.helper);

/** How each capability gets what it needs from the others. */
const openers: { [Name in StateName]: () => Promise<StateOf<Name>> } = {
  records: () => CAPABILITIES.records.openState(resources, { symbols }),
  runner: async () =>
    CAPABILITIES.runner.openState(resources, {
      settings: settings.runner,
      records: (await stateOf('records')).keeper,
      onRunEnd: (state) => void notify('runEnded', state).catch(resources.logFailure),
    }),
  workplan: () =>
    CAPABILITIES.workplan.openState(resources, {
      settings: settings.workplan,
      checks: checkJudge,
      syntax: locator,
      changedSymbols: locator.changedSymbols,
      lapsedBefore: (sessions) => notify('lapsedBefore', sessions),
      memosOn: async (input, project, deadline) =>
        settings.hasRecords
          ? (await stateOf('records')).jobs.fittingMemos({ input, project, deadline })
          : [],
      writtenSince: (project, time, deadline) =>
        notify('writtenSince', { project, time, deadline }),
    }),
};
const opened = new Map<StateName, Promise<StateOf<StateName>>>();

function stateOf<Name extends StateName>(name: Name): Promise<StateOf<Name>> {
  if (!opened.has(name)) {
    const opening = openers[name]();
    opened.set(name, opening);
    // The cause may pass, as a full disk does, so the next job tries again.
    opening.catch(() => opened.delete(name));
  }
  return opened.get(name) as Promise<StateOf<Name>>;
}

async function checkJudge(): Promise<StateOf<'runner'>['checks']> {
  if (settings.hasRunner) return (await stateOf('runner')).checks;
  const message = "The hub's profile switches the runner off, so it has no checks.";
  throw new HubError('unsupported_operation', message);
}

const jobs = {
  async forCapability(job: JobRequest & { capability: StateName }): Promise<unknown> {
    return valueIn(await attempt((await stateOf(job.capability)).jobs, job));
  },

  /** For the hub's own tables, whose rows the HTTP thread holds in memory. */
  write: (statements: Statement[]): Promise<void> => resources.writer.execute(statements),

  /** It hands over the rows of capabilities that are switched off too, so that nothing is left behind. */
  async adopt({ from, to }: { from: Owners; to: Owners }): Promise<Counts> {
    const steps = adoptions();
    const states = await Promise.all(steps.map(({ name }) => stateOf(name)));
    return resources.writer.transaction(() =>
      sumCounts(steps.map(({ move }, at) => move(states[at], from, to))),
    );
  },

  /** Git starts from here, since starting it would hold up the HTTP thread. */
  headOf: ({ root, deadline }: { root: string; deadline: number }): Promise<string | undefined> =>
    new Checkout(root, deadline, executeGit).head(),

  executeGit,

  async close(_: null): Promise<void> {
    await Promise.all([...opened.values()].map(async (state) => (await state).close()));
    await Promise.all([resources.hasher.close(), locator.close()]);
    resources.helper.close();
    database.$client.close();
  },
};

export type StateJobs = typeof jobs;
export default serveJobs(jobs);
