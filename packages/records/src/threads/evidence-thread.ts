import { FileHashes } from '@repohub/core/contents';
import { serveTasks } from '@repohub/core/threads';
import { type Coverage, type CoveredFiles, hashCoveredFiles } from '../evidence/covered-files.ts';
import { readEvidence } from '../evidence/read-evidence.ts';

const hashes = new FileHashes();

const tasks = {
  readEvidence,
  hashFiles(job: { root: string; coverage: Coverage; deadline: number }): Promise<CoveredFiles> {
    return hashCoveredFiles(hashes, job);
  },
};

export type EvidenceTasks = typeof tasks;
export default serveTasks(tasks);
