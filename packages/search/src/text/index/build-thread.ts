/** The threads that make the large segments of the text index. */

import { serveJobs } from '@repohub/core/threads';
import { buildSegment } from './build-segment.ts';
import { type FileList, readFiles } from './read-file.ts';
import type { FileFacts } from './segment-format.ts';

const jobs = { buildSegment, identify: (files: FileList): FileFacts => readFiles(files) };

export type BuildJobs = typeof jobs;
export default serveJobs(jobs);
