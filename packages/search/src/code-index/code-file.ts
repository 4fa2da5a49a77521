import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { readProjectFile } from '@repohub/core/contents';
import { type FileStamp, stampOf } from '@repohub/core/files';
import { LRUCache } from 'lru-cache';
import { mayHaveSymbols } from '../code/languages/languages.ts';
import { emptyOutline, type Outline } from '../symbols/outline.ts';
import { parseOutline } from '../symbols/parse.ts';
import { SourceText } from '../symbols/source-text.ts';
import { type CodeSite, MAX_PARSED_BYTES } from './code-site.ts';
import { ParseCache } from './parse-cache.ts';

const REMEMBERED_TEXT_LENGTH = 2 * 1024 * 1024;

/** Part of every hash, so that nothing is trusted that other rules produced. */
const programHash = createHash('sha1')
  .update(readFileSync(new URL(import.meta.url)))
  .digest();
const recentOutlines = new LRUCache<string, Outline>({ maxSize: REMEMBERED_TEXT_LENGTH });

/** A file as it was when read. A binary file has no text. */
export interface CodeFile {
  path: string;
  source: SourceText;
  isBinary: boolean;
  stamp: FileStamp;
  /** Of its path and text. */
  hash: string;
}

/** Reads files from the disk for one job, and parses those whose text it has not met before. */
export class CodeFiles {
  readonly cache: ParseCache;

  constructor(readonly site: CodeSite) {
    this.cache = new ParseCache(site.cacheFile);
  }

  /** Each refusal names `field`. */
  read(given: string, field = 'The file'): CodeFile {
    const { site } = this;
    const { path, bytes, stats } = readProjectFile(
      site,
      given,
      field,
      MAX_PARSED_BYTES,
      site.encoding,
    );
    const isBinary = bytes.includes(0);
    return {
      path,
      source: new SourceText(isBinary ? '' : bytes.toString()),
      isBinary,
      stamp: stampOf(stats),
      hash: createHash('sha1').update(programHash).update(`${path}\0`).update(bytes).digest('hex'),
    };
  }

  /** For a file that a caller may well ask about again. */
  async outlineOf(file: CodeFile): Promise<Outline> {
    const outline = recentOutlines.get(file.hash) ?? (await this.loadOutline(file));
    recentOutlines.set(file.hash, outline, { size: file.source.text.length + 1024 });
    return outline;
  }

  async loadOutline(file: CodeFile): Promise<Outline> {
    if (!mayHaveSymbols(file.path)) return emptyOutline();
    const kept = this.cache.get<Outline>(file, 'outline');
    return kept ?? this.cache.put(file, 'outline', await parseOutline(file.path, file.source));
  }
}

/** Makes a thread's task of a job about a project's files. */
export function withFiles<Job extends { site: CodeSite }, Result>(
  work: (files: CodeFiles, job: Job) => Promise<Result>,
): (job: Job) => Promise<Result> {
  return async (job) => {
    const files = new CodeFiles(job.site);
    try {
      return await work(files, job);
    } finally {
      files.cache.close();
    }
  };
}
