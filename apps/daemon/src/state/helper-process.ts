/** The hub's one helper process. Its argument is the prefix of its scratch folders. */
import { executeGit } from '@repohub/core/git';
import { serveHelperJobs } from '@repohub/core/helper';
import { launcherJobs } from '@repohub/runner/launcher-jobs';

serveHelperJobs({ git: executeGit, ...launcherJobs(process.argv[2] as string) });
