import type { Tool } from '@repohub/core';
import { dataQueryTool } from './data/data-query.ts';
import type { InspectService } from './inspect-service.ts';
import { pathExplainTool } from './paths/path-explain.ts';

export function inspectTools({ threads, needs }: InspectService): Tool[] {
  return [
    pathExplainTool((job) => threads.run('readPathFacts', job, job.deadline), needs),
    dataQueryTool((job) => threads.run('queryData', job, job.deadline), needs),
  ];
}
