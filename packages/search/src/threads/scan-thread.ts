import { handOver, serveJobs } from '@repohub/core/threads';
import { planRegex } from '../pattern/compile.ts';
import { type MatchBatch, viewsOf } from '../scan/match-batch.ts';
import { readContext } from '../scan/read-context.ts';
import { runJob } from '../scan/run-job.ts';
import type { ScanJob } from '../scan/scan-job.ts';

const jobs = {
  plan: planRegex,
  readContext,
  async scan(job: ScanJob): Promise<MatchBatch> {
    const batch = await runJob(job);
    return handOver(batch, viewsOf(batch));
  },
};

export type ScanJobs = typeof jobs;
export default serveJobs(jobs);
