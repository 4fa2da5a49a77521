import { serveJobs } from '@repohub/core/threads';
import { runQuery } from './data/run-query.ts';
import { searchHistory } from './history/search-history.ts';
import { readPathFacts } from './paths/disk-facts.ts';

const jobs = { queryData: runQuery, searchHistory, readPathFacts };

export type InspectJobs = typeof jobs;
export default serveJobs(jobs);
