import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { isInside, type MemoSource, untilDeadline } from '@repohub/core';
import { openDatabase } from '@repohub/core/database';
import { stateFiles } from '@repohub/core/hub';
import { InspectService } from '@repohub/inspect';
import { RecordService } from '@repohub/records';
import { RunnerService } from '@repohub/runner';
import { SearchService } from '@repohub/search';
import { WorkplanService } from '@repohub/workplan';
import type { Logger } from 'pino';
import { Activity } from './activity/activity.ts';
import { AuditLog } from './activity/audit-log.ts';
import { UsageCounter } from './activity/usage-counter.ts';
import { Approvals } from './approvals/approvals.ts';
import { SignIns } from './auth/sign-ins.ts';
import { TokenStore } from './auth/token-store.ts';
import { Backups } from './backup/backups.ts';
import { removeLeftovers } from './backup/leftovers.ts';
import type { CapabilityServices } from './capabilities.ts';
import { EarlierProjects } from './projects/earlier-projects.ts';
import { Groups } from './projects/groups.ts';
import { Indexing } from './projects/indexing.ts';
import { PathLocator } from './projects/path-locator.ts';
import { PathMap } from './projects/path-map.ts';
import { ProjectRegistry } from './projects/project-registry.ts';
import { ProjectSources } from './projects/project-sources.ts';
import { ProjectStore } from './projects/project-store.ts';
import { Selections } from './projects/selections.ts';
import type { ProjectServices } from './projects/target-resolver.ts';
import type { Settings } from './settings/settings.ts';
import {
  claimStateDirectory,
  refuseEmptiedDatabase,
  withReservedRoom,
} from './state/claim-state.ts';
import { StateClient } from './state/state-client.ts';

const READINESS_TIME_MS = 2000;
const MIGRATIONS = fileURLToPath(new URL('./migrations', import.meta.url));

export interface Services {
  tokens: TokenStore;
  projects: ProjectServices;
  activity: Activity;
  signIns: SignIns;
  /** Undefined when search is switched off. */
  indexing: Indexing | undefined;
  capabilities: CapabilityServices;
  state: StateClient;
  approvals: Approvals;
  backups: Backups;
  readiness(): Promise<Readiness>;
  close(): Promise<void>;
}

export type Readiness = Record<string, 'ok' | 'failing'>;

type OnClose = (step: () => unknown) => void;

/** The service registry: builds each service, connects them, and closes them in reverse. */
export async function startServices(settings: Settings, log: Logger): Promise<Services> {
  const closingSteps: (() => unknown)[] = [];
  const close = async (): Promise<void> => {
    for (const step of closingSteps.splice(0).reverse()) await step();
  };
  try {
    const services = buildServices(settings, log, (step) => closingSteps.push(step));
    await services.tokens.renewLostSecrets();
    await removeLeftovers(settings.stateDirectory);
    await services.capabilities.runner?.start();
    return { ...services, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function buildServices(settings: Settings, log: Logger, onClose: OnClose): Omit<Services, 'close'> {
  const { stateDirectory } = settings;
  const lock = claimStateDirectory(stateDirectory);
  onClose(() => lock.release());

  const memos: MemoSource = {
    memosCiting: async (...question) => records?.memosCiting(...question) ?? [],
  };
  // Started first, because its thread takes a moment to come up.
  const search: SearchService | undefined =
    settings.search &&
    new SearchService(settings.search, {
      notice: ({ level, message }) => log[level](message),
      permissionFor({ project, programId }) {
        if (!runner) return 'barred';
        return runner.mayStart(project, programId) ? 'allowed' : 'unapproved';
      },
      isForeign: (file) =>
        [stateDirectory, ...registry.store.active.map(({ root }) => root)].every(
          (folder) => !isInside(folder, file),
        ),
      executeGit: (job) => state.run('executeGit', job),
      memos,
      checks: {
        outdatedChecks: async (...question) => (await runner?.outdatedChecks(...question)) ?? [],
        callsFor: async (...question) => runner?.callsFor(...question),
      },
      overlapsWith: async (...question) => (await workplan?.overlapsWith(...question)) ?? [],
      searchHistory: (query, deadline) =>
        (inspect as InspectService).searchHistory(query, deadline),
      symbolIndexesOf: (project) => sources.of(project).symbolIndexes,
    });
  onClose(() => search?.close());

  const databaseFile = path.join(stateDirectory, stateFiles.database);
  refuseEmptiedDatabase(stateDirectory);
  const database = withReservedRoom(stateDirectory, () => openDatabase(databaseFile, MIGRATIONS));
  // Closing deletes SQLite's log, so the reserve file can then be written whole again.
  onClose(() => withReservedRoom(stateDirectory, () => database.$client.close()));

  const logFailure = (err: unknown): void => log.error({ err }, 'background failure');
  const { hasRunner, runner: runnerSettings, workplan: workplanSettings } = settings;
  const state: StateClient = new StateClient(
    database,
    {
      stateDirectory,
      hasSearch: Boolean(search),
      hasRunner,
      hasRecords: settings.hasRecords,
      runner: runnerSettings,
      workplan: workplanSettings,
    },
    {
      logFailure,
      runEnded: (end) => activity.runEnded(end),
      writtenSince: async ({ project, time, deadline }) =>
        search?.writtenSince(project, time, deadline),
      lapsedBefore: (sessions) =>
        sessions.map((each) => workplan?.presence.lapsedBefore(each) ?? 0),
      changesSince: async (question) => search?.run('changesSince', question),
    },
  );
  const tokens = new TokenStore(state, stateDirectory);
  const usage = new UsageCounter(state, log, settings.usageSaveMs);
  onClose(() => usage.close());
  const audit = new AuditLog(path.join(stateDirectory, stateFiles.audit), settings.audit, log);
  onClose(() => audit.close());
  const activity = new Activity(usage, audit);
  onClose(() => state.close());
  const approvals = new Approvals(settings, state, activity);
  const backups = new Backups(stateDirectory);
  onClose(() => backups.close());
  const signIns = new SignIns();
  tokens.on('revoked', (id) => signIns.closeAllOf(id));

  const remotes = settings.search?.remotes ?? [];
  const registry: ProjectRegistry = new ProjectRegistry(
    new ProjectStore(state),
    stateDirectory,
    remotes.map(({ name }) => name),
  );
  const locator = new PathLocator(registry, settings.autoRegister);
  const sources = new ProjectSources(settings, registry.store);
  const projects: ProjectServices = {
    registry,
    locator,
    sources,
    pathMap: new PathMap(settings.pathMap),
    groups: new Groups(registry, remotes),
    selections: new Selections(state),
    earlier: new EarlierProjects(registry.store, database),
  };

  const indexing = search && new Indexing(search, registry, log);
  onClose(() => indexing?.close());

  const records = settings.hasRecords
    ? new RecordService(database, state.jobsOf('records'), search)
    : undefined;

  const runner: RunnerService | undefined = hasRunner
    ? new RunnerService({
        settings: runnerSettings,
        database,
        run: state.jobsOf('runner'),
        gate: (call, attempt) => approvals.pass(call, attempt),
        policyOf: (project) => sources.of(project),
        logFailure,
      })
    : undefined;
  onClose(() => runner?.stop());

  // The profile switches it on and off with search.
  const inspect: InspectService | undefined =
    search &&
    new InspectService({
      search,
      memos,
      outsideReads: approvals.reads,
      readRemote: (place, { deadline }) => search.remotes.read(place, deadline),
      ruleFilesOf: (project) => sources.of(project).ruleFiles,
    });
  onClose(() => inspect?.close());

  const workplan: WorkplanService | undefined = settings.hasWorkplan
    ? new WorkplanService({
        stateDirectory,
        database,
        claimMs: settings.claimMs,
        run: state.jobsOf('workplan'),
        withPolicy: (project) => runner?.withPolicy(project) ?? project,
        runChecks: async (...question) => (await runner?.runChecks(...question)) ?? [],
      })
    : undefined;

  const readiness = async (): Promise<Readiness> => ({
    database: await stateOf(() => database.$client.prepare('select count(*) from tokens').get()),
    index: await stateOf(() => search?.status([]) ?? true),
    audit: await stateOf(() => !settings.audit.isRequired || audit.isWritable()),
  });
  const capabilities = { search, inspect, records, runner, workplan };
  return {
    tokens,
    projects,
    activity,
    signIns,
    indexing,
    capabilities,
    state,
    approvals,
    backups,
    readiness,
  };
}

async function stateOf(check: () => unknown): Promise<Readiness[string]> {
  const answer = untilDeadline(Promise.resolve().then(check), Date.now() + READINESS_TIME_MS);
  return (await answer.catch(() => false)) ? 'ok' : 'failing';
}
