/** The threads that parse. Every job reads its files from the disk as they are now. */
import { serveJobs } from '@repohub/core/threads';
import { withFiles } from '../code-index/code-file.ts';
import type { CodeSite } from '../code-index/code-site.ts';
import { digestRun } from '../code-index/digest-run.ts';
import { encoderFor } from '../embeddings/encoder.ts';
import { loadStaticTable, type StaticTable } from '../embeddings/static-table.ts';
import { readChunk, readContents, readOutline } from '../navigation/read-chunks.ts';
import { dependentsIn, symbolsIn, usagesIn } from '../navigation/scan-files.ts';

import { readTags } from '../navigation/tag-files.ts';

const jobs = {
  async loadTable(folder: string): Promise<StaticTable> {
    const table = loadStaticTable(folder);
    // A tokenizer that cannot be used is reported now, and not at the first question.
    await encoderFor(table);
    return table;
  },
  digest: withFiles(digestRun),
  prune: withFiles(async ({ cache }, job: { site: CodeSite; paths: string[] }) =>
    cache.prune(job.paths),
  ),
  readOutline: withFiles(readOutline),
  readChunk: withFiles(readChunk),
  readContents: withFiles(readContents),
  symbolsIn: withFiles(symbolsIn),
  usagesIn: withFiles(usagesIn),
  dependentsIn: withFiles(dependentsIn),
  readTags,
};

export type CodeJobs = typeof jobs;
export default serveJobs(jobs);
