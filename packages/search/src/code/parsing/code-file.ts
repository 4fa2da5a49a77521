import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Project, unlessRefused } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import {
  type FileStamp,
  isSettled,
  linkStatIfPresent,
  sameStamp,
  stampOf,
} from '@repohub/core/files';
import { LRUCache } from 'lru-cache';
import { workerData } from 'piscina';
import { maxBytesOf, mayHaveSymbols, sourceOf } from '../languages/languages.ts';
import { emptyOutline, type Outline } from '../symbols/outline.ts';
import type { SourceText } from '../symbols/source-text.ts';
import { parseOutline } from './parse.ts';
import { ParseCache } from './parse-cache.ts';

const REMEMBERED_TEXT_LENGTH = 6 * 1024 * 1024;

/** The program's hash is part of every file's, so what another version parsed is never trusted. */
const programHash = createHash('sha1')
  .update(readFileSync(new URL(import.meta.url)))
  .digest();
const recentOutlines = new LRUCache<string, Outline>({ maxSize: REMEMBERED_TEXT_LENGTH });

const recentFiles = new LRUCache<string, StampedFile>({ maxSize: REMEMBERED_TEXT_LENGTH });

/** A file as it was when read. A binary file has no text. */
export interface CodeFile {
  path: string;
  source: SourceText;
  isBinary: boolean;
  /** The hash of its path and text. */
  hash: string;
}

export type StampedFile = CodeFile & { stamp: FileStamp };

/** Reads files from the disk for one job, and parses those whose text it has not met before. */
export class CodeFiles {
  readonly cache: ParseCache;

  constructor(private readonly project: Project) {
    const { indexDirectory } = workerData as { indexDirectory: string };
    // All worktrees of a repository share one cache.
    this.cache = new ParseCache(join(indexDirectory, project.repositoryId, 'code.sqlite'));
  }

  /** `field` is how an error message refers to the file. */
  read(given: string, field = 'The file'): StampedFile {
    const { project } = this;
    const { path, bytes, stats } = readProjectFile(
      project,
      given,
      field,
      maxBytesOf(given, 'parsed'),
      project.encoding,
    );
    return { ...this.withBytes(path, bytes), stamp: stampOf(stats) };
  }

  /** The file as it would be with these bytes, which are UTF-8. */
  withBytes(path: string, bytes: Buffer): CodeFile {
    const isBinary = bytes.includes(0);
    return {
      path,
      source: sourceOf(path, isBinary ? '' : bytes.toString()),
      isBinary,
      hash: createHash('sha1').update(programHash).update(`${path}\0`).update(bytes).digest('hex'),
    };
  }

  /** Gives undefined for a file that is gone, too large or unreadable. */
  readIfAble(path: string): StampedFile | undefined {
    return unlessRefused(() => this.read(path));
  }

  /** Like `readIfAble`, for questions that come back to the same files. One whose stamp holds is not read again. */
  recall(path: string): StampedFile | undefined {
    const { root, encoding, offLimits } = this.project;
    const key = `${root}\0${encoding}\0${offLimits}\0${path}`;
    const known = recentFiles.get(key);
    const stats = known && linkStatIfPresent(`${root}/${path}`);
    if (stats && sameStamp(known.stamp, stats)) return known;
    const readAt = Date.now();
    const file = this.readIfAble(path);
    if (file && isSettled(file.stamp, readAt))
      recentFiles.set(key, file, { size: file.source.text.length + 1024 });
    return file;
  }

  /** Also remembers the outline, since a caller often asks about the same file again. */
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

/** Gives a job its `CodeFiles`, and saves what they learned when it ends. */
export function withFiles<Job extends { project: Project }, Result>(
  work: (files: CodeFiles, job: Job) => Promise<Result>,
): (job: Job) => Promise<Result> {
  return async (job) => {
    const files = new CodeFiles(job.project);
    try {
      return await work(files, job);
    } finally {
      files.cache.close();
    }
  };
}
