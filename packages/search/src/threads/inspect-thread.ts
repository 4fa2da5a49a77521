/** The threads for questions that need no index: data queries, Git history and path facts. */
import { serveJobs } from '@repohub/core/threads';
import { runQuery } from '../data/run-query.ts';
import { searchHistory } from '../history/search-history.ts';
import { explainPath } from '../paths/explain-path.ts';

const jobs = { queryData: runQuery, searchHistory, explainPath };

export type InspectJobs = typeof jobs;
export default serveJobs(jobs);
