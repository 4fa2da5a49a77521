/**
 * The thread that reads and writes records. Its calls take turns while they wait for Git, but a
 * transaction never waits, so each is whole before the next begins.
 */
import {
  type BriefingSection,
  type PageReader,
  Pager,
  type Project,
  type WrittenFiles,
} from '@repohub/core';
import { joinDatabase } from '@repohub/core/database';
import { GitRelay } from '@repohub/core/git';
import { callHost, type HostCaller, serveJobs } from '@repohub/core/threads';
import { workerData } from 'piscina';
import { AnchorMemory } from '../anchors/judge.ts';
import { SymbolFinder } from '../anchors/symbols.ts';
import { briefCheckpoint, lastCheckpoint } from '../briefing/checkpoint.ts';
import { briefMemos } from '../briefing/memos.ts';
import { writeCheckpoint } from '../checkpoints/write-checkpoint.ts';
import { startFileWork } from '../evidence/file-work.ts';
import { importReport } from '../evidence/import-report.ts';
import {
  type PassedReport,
  passedReport,
  type ReportQuery,
} from '../imported-reports/passed-report.ts';
import type { CitingMemo } from '../memos/citing-memos.ts';
import { citingMemos, type FileHits } from '../memos/citing-memos.ts';
import { writeMemo } from '../memos/write-memo.ts';
import {
  citedObservations,
  type KeepJob,
  type KeptObservation,
  keepObservations,
  type ReadJob,
  readObservation,
} from '../observations.ts';
import { limitsOf, modeOf } from '../query/query-arguments.ts';
import { queryRecords } from '../query/query-records.ts';
import type { QueryInput, RecordsMetadata, RecordsReply } from '../query/query-tool.ts';
import { RecordCall, type RecordResources } from '../record-call.ts';
import type { RecordHost, RecordSettings } from '../record-service.ts';
import { RecordStore } from '../store/record-store.ts';
import type { RecordItem } from '../views/record-item.ts';
import { type Adopted, type AdoptJob, adoptRecords } from '../writing/adopt.ts';
import { replyTo, type Written } from '../writing/transitions.ts';
import type { WriteReply } from '../writing/write-tool.ts';

/** A search for code should not pay, each time, to look for a file that a memo has lost. */
const MISSING_HOLDS_FOR_SEARCH_MS = 30_000;
/** Every read waits while a write does. */
const LOCK_WAIT_MS = 1000;

export interface Task<Input> {
  input: Input;
  project: Project;
  deadline: number;
}

const askHost: HostCaller<RecordHost> = callHost;
const database = joinDatabase((workerData as RecordSettings).databaseFile);
database.$client.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);
const resources: RecordResources = {
  store: new RecordStore(database),
  anchorMemory: new AnchorMemory(
    new SymbolFinder({
      locateSymbol: (question, deadline) => askHost('locateSymbol', { question, deadline }),
    }),
  ),
  fileWork: startFileWork(),
  git: new GitRelay(),
};
const pager = new Pager<RecordItem, RecordsMetadata>();

function writeTask<Input extends { response_view: 'receipt' | 'full' }>(
  write: (call: RecordCall, input: Input) => Promise<Written>,
): (task: Task<Input>) => Promise<WriteReply> {
  return async ({ input, project, deadline }) => {
    const call = new RecordCall(resources, project, deadline);
    return replyTo(call, input.response_view, await write(call, input));
  };
}

const tasks = {
  writeMemo: writeTask(writeMemo),
  writeCheckpoint: writeTask(writeCheckpoint),
  importReport: writeTask(importReport),

  async query(task: Task<QueryInput> & PageReader): Promise<RecordsReply> {
    const { input, project, deadline } = task;
    const mode = modeOf(input);
    const limits = limitsOf(input, mode);
    const call = new RecordCall(resources, project, deadline);
    return pager.firstPage(await queryRecords(call, input, mode, limits.byte_limit), limits, task);
  },
  nextPage(task: { input: QueryInput } & PageReader): Promise<RecordsReply> {
    return pager.nextPage(task.input.cursor as string, task.input, task);
  },
  citingMemos({ input, project, deadline }: Task<FileHits[]>): Promise<CitingMemo[]> {
    const call = new RecordCall(resources, project, deadline, MISSING_HOLDS_FOR_SEARCH_MS);
    return citingMemos(call, input);
  },
  lastCheckpointTime(project: Project): number | undefined {
    const checkpoint = lastCheckpoint(resources.store, project);
    return checkpoint && Date.parse(checkpoint.updatedAt);
  },
  briefCheckpoint({
    input,
    project,
    deadline,
  }: Task<WrittenFiles | undefined>): Promise<BriefingSection[]> {
    return briefCheckpoint(new RecordCall(resources, project, deadline), input);
  },
  briefMemos({ input, project, deadline }: Task<string | undefined>): Promise<BriefingSection[]> {
    return briefMemos(
      new RecordCall(resources, project, deadline, MISSING_HOLDS_FOR_SEARCH_MS),
      input,
    );
  },
  keepObservations(job: KeepJob): void {
    keepObservations(resources.store, job);
  },
  readObservation(job: ReadJob): KeptObservation | undefined {
    return readObservation(resources.store, job);
  },
  citedObservations(_: null): string[] {
    return citedObservations(resources.store);
  },
  passedReport({ input, project, deadline }: Task<ReportQuery>): Promise<PassedReport | undefined> {
    return passedReport(new RecordCall(resources, project, deadline), input);
  },
  adopt(job: AdoptJob): Adopted {
    return adoptRecords(resources.store, job);
  },
  close(_: null): void {
    database.$client.close();
  },
};

export type RecordJobs = typeof tasks;
export default serveJobs(tasks);
