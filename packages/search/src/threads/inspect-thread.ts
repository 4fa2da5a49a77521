/** The threads for questions that need no index: data queries, Git history and path facts. */
import { serveTasks } from '@repohub/core/threads';
import { runQuery } from '../data/run-query.ts';
import { searchHistory } from '../history/search-history.ts';
import { explainPath } from '../paths/explain-path.ts';

const tasks = { queryData: runQuery, searchHistory, explainPath };

export type InspectTasks = typeof tasks;
export default serveTasks(tasks);
