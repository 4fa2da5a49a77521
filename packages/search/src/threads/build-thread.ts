import { handOver, serveTasks } from '@repohub/core/threads';
import { type BuildJob, type BuiltSegment, buildSegment } from '../text-index/build-segment.ts';

const tasks = {
  build(job: BuildJob): BuiltSegment {
    const built = buildSegment(job);
    return handOver(built, [built.bytes]);
  },
};

export type BuildTasks = typeof tasks;
export default serveTasks(tasks);
