import { handOver, serveJobs } from '@repohub/core/threads';
import { type BuildJob, type BuiltSegment, buildSegment } from '../text-index/build-segment.ts';

const jobs = {
  build(job: BuildJob): BuiltSegment {
    const built = buildSegment(job);
    return handOver(built, [built.bytes]);
  },
};

export type BuildJobs = typeof jobs;
export default serveJobs(jobs);
