/** The threads that parse. Every job reads its files from the disk as they are now. */

import { serveJobs } from '@repohub/core/threads';
import { encoderFor } from './embeddings/embedding-model.ts';
import { loadStaticTable, type StaticTable } from './embeddings/static-table.ts';
import { changesIn } from './impact/changed-symbols.ts';
import { diffOfEdits } from './impact/edit-diff.ts';
import { testFilesAmong } from './impact/test-files.ts';
import { segmentJobs } from './index/segment-jobs.ts';
import {
  readChunk,
  readChunkOfText,
  readContents,
  readOutline,
  readWholeFile,
} from './navigation/one-file.ts';
import { fileScanJobs } from './navigation/scan-files.ts';
import { readTags } from './navigation/tag-files.ts';
import { withFiles } from './parsing/code-file.ts';

const jobs = {
  async loadTable(folder: string): Promise<StaticTable> {
    const table = loadStaticTable(folder);
    // A tokenizer that cannot be used is reported now, and not at the first question.
    await encoderFor(table);
    return table;
  },
  ...segmentJobs,
  readOutline: withFiles(readOutline),
  readChunk: withFiles(readChunk),
  readChunkOfText,
  readWholeFile: withFiles(readWholeFile),
  readContents: withFiles(readContents),
  ...fileScanJobs,
  changesIn: withFiles(changesIn),
  testFilesAmong: withFiles(testFilesAmong),
  diffOfEdits,
  readTags,
};

export type CodeJobs = typeof jobs;
export default serveJobs(jobs);
