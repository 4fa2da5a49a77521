/**
 * The half of records that is in the state thread. Its calls take turns while they wait for Git, but
 * a transaction never waits, so each is whole before the next begins.
 */

import type { Counts } from '@repohub/core';
import {
  type BriefingSection,
  type FittingMemo,
  type Owners,
  type PageReader,
  Pager,
  type Project,
} from '@repohub/core';
import type { StateResources } from '@repohub/core/capability';
import { gitThrough } from '@repohub/core/git';
import { ThreadPool } from '@repohub/core/threads';
import { AnchorMemory } from './anchors/judge.ts';
import { SymbolFinder, type SymbolLocator } from './anchors/symbols.ts';
import { briefCheckpoint, type CheckpointNews, lastCheckpoint } from './briefing/checkpoint.ts';
import { briefMemos, memosOn } from './briefing/memos.ts';
import { importReport } from './imported-reports/import-report.ts';
import { type CitingMemo, citingMemos, type MemoQuestion } from './memos/citing-memos.ts';
import { writeMemo } from './memos/write-memo.ts';
import { ObservationKeeper } from './observations.ts';
import { browseMemos, type MemoBrowsing, type MemoPage } from './query/browse-memos.ts';
import type { QueryInput, RecordsMetadata, RecordsReply } from './query/query-input.ts';
import { limitsOf, modeOf, queryRecords } from './query/query-records.ts';
import { ownerOf } from './record.ts';
import { RecordCall, type RecordResources } from './record-call.ts';
import { RecordStore } from './store/record-store.ts';
import { keysOf } from './store/selections.ts';
import type { RecordItem } from './views/record-item.ts';
import { replyTo, type Written } from './writing/transitions.ts';
import { writeCheckpoint } from './writing/write-checkpoint.ts';
import type { WriteReply } from './writing/write-inputs.ts';

const REPORT_THREAD_IDLE_MS = 60_000;

export interface RecordJob<Input> {
  input: Input;
  project: Project;
  deadline: number;
}

export interface RecordNeeds {
  symbols: SymbolLocator | undefined;
}

export type Records = ReturnType<typeof openRecords>;
export type RecordJobs = Records['jobs'];

export function openRecords({ writer, hasher, helper }: StateResources, { symbols }: RecordNeeds) {
  const store = new RecordStore(writer.database);
  const resources: RecordResources = {
    store,
    writer,
    hasher,
    anchorMemory: new AnchorMemory(new SymbolFinder(symbols)),
    reportThread: new ThreadPool(new URL('./report-thread.js', import.meta.url), {
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: REPORT_THREAD_IDLE_MS,
      // Git's output and its time limit need the event loop.
      atomics: 'disabled',
    }),
    executeGit: gitThrough(helper),
  };
  const pager = new Pager<RecordItem, RecordsMetadata>();

  const callFor = ({ project, deadline }: RecordJob<unknown>): RecordCall =>
    new RecordCall(resources, project, deadline);
  const passingCallFor = ({ project, deadline }: RecordJob<unknown>): RecordCall =>
    new RecordCall(resources, project, deadline, { isPassing: true });

  function writeJob<Input extends { response_view: 'receipt' | 'full' }>(
    write: (call: RecordCall, input: Input) => Promise<Written>,
  ): (job: RecordJob<Input>) => Promise<WriteReply> {
    return async (job) => {
      const call = callFor(job);
      return replyTo(call, job.input.response_view, await write(call, job.input));
    };
  }

  const jobs = {
    writeMemo: writeJob(writeMemo),
    writeCheckpoint: writeJob(writeCheckpoint),
    importReport: writeJob(importReport),

    async query(job: RecordJob<QueryInput> & PageReader): Promise<RecordsReply> {
      const { input } = job;
      const mode = modeOf(input);
      const limits = limitsOf(input, mode);
      const found = await queryRecords(callFor(job), input, mode, limits.byte_limit);
      return pager.firstPage(found, limits, job);
    },
    nextPage: (job: { input: QueryInput } & PageReader): Promise<RecordsReply> =>
      pager.nextPage(job.input.cursor as string, job.input, job),
    browseMemos: (
      job: Omit<RecordJob<MemoBrowsing>, 'project'> & { projects: Project[] },
    ): Promise<MemoPage> =>
      browseMemos(
        job.projects.map((project) => callFor({ ...job, project })),
        job.input,
      ),
    citingMemos: (job: RecordJob<MemoQuestion>): Promise<CitingMemo[]> =>
      citingMemos(passingCallFor(job), job.input),

    lastCheckpointTime(project: Project): number | undefined {
      const checkpoint = lastCheckpoint(store, project);
      return checkpoint && Date.parse(checkpoint.updatedAt);
    },
    briefCheckpoint: (job: RecordJob<CheckpointNews>): Promise<BriefingSection[]> =>
      briefCheckpoint(callFor(job), job.input),
    fittingMemos: (job: RecordJob<string>): Promise<FittingMemo[]> =>
      memosOn(passingCallFor(job), job.input),
    briefMemos: (job: RecordJob<string | undefined>): Promise<BriefingSection[]> =>
      briefMemos(passingCallFor(job), job.input),
  };

  return {
    jobs,
    keeper: new ObservationKeeper(resources),
    adopt: (from: Owners, to: Owners): Counts => adoptRecords(store, from, to),
    close: (): Promise<void> => resources.reportThread.close(),
  };
}

/** A record whose id the new project already has, as after a restore, is left where it was. */
function adoptRecords(store: RecordStore, from: Owners, to: Owners): Counts {
  const counts = { records: 0, left: 0 };
  for (const key of keysOf(store, from)) {
    const record = store.read(key);
    // Worktrees of one repository share their memos already.
    if (ownerOf(record.kind, from) === ownerOf(record.kind, to)) continue;
    if (store.find(to, record.id)) {
      counts.left++;
    } else {
      store.move(record, to);
      counts.records++;
    }
  }
  return counts;
}
