import type { ExecuteGit } from '@repohub/core/git';
import { callParent } from '@repohub/core/threads';

/** For the index thread. Starting Git there would hold up every search while the process is copied. */
export const gitThroughHub: ExecuteGit = (job) => callParent('executeGit', job);
