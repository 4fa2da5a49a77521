/** The threads that help a `StampChecker` with a long list. */
import { serveJobs } from '../threads/index.ts';
import { type StampJob, stampNextBatch } from './stamp-batches.ts';

const jobs = {
  help(job: StampJob): void {
    while (stampNextBatch(job));
  },
};

export type StampJobs = typeof jobs;
export default serveJobs(jobs);
