import { FileHashes } from '@repohub/core/contents';
import { serveJobs } from '@repohub/core/threads';
import { type Coverage, type CoveredFiles, hashCoveredFiles } from '../evidence/covered-files.ts';
import { readImportedReport } from '../imported-reports/imported-report.ts';

const hashes = new FileHashes();

const tasks = {
  readImportedReport,
  hashFiles(job: { root: string; coverage: Coverage; deadline: number }): Promise<CoveredFiles> {
    return hashCoveredFiles(hashes, job);
  },
};

export type EvidenceJobs = typeof tasks;
export default serveJobs(tasks);
