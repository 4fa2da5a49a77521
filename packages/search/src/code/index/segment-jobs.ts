/** What the code threads do for the code index. */

import { createHash } from 'node:crypto';
import { messageOf, type Project } from '@repohub/core';
import type { FileStamp } from '@repohub/core/files';
import { handOver } from '@repohub/core/threads';
import { encoderFor, type Model } from '../embeddings/embedding-model.ts';
import { retryTimeOf } from '../embeddings/remote-encoder.ts';
import { type FileUses, isParsed, NO_USES, usesOfFile } from '../map/file-uses.ts';
import { type CodeFile, type CodeFiles, withFiles } from '../parsing/code-file.ts';
import type { ParseCache } from '../parsing/parse-cache.ts';
import { type FileTerms, NO_TERMS, termsOfFile, titleOf } from '../ranking/file-terms.ts';
import { packSegment, type SegmentData } from '../ranking/segment.ts';
import { copyRows, emptyVectors, type Vectors } from '../ranking/vectors.ts';
import { emptyOutline, type Outline } from '../symbols/outline.ts';
import { cutIntoPassages } from '../symbols/passages.ts';
import type { SourceText } from '../symbols/source-text.ts';

/** The name under which the parse cache keeps a file's terms. */
const TERMS_PART = 'digest';

const MAX_TEXT_LENGTH = 4000;
const STRETCH_LENGTH = 300;

interface SegmentJob {
  project: Project;
  paths: string[];
  model: Model | undefined;
}

export interface BuiltSegment {
  data: SegmentData;
  /** The stamp of each file as it was read, or undefined if it could not be read. */
  stamps: (FileStamp | undefined)[];
  uses: FileUses[];
  vectors?: Vectors;
  /** Why there are no vectors although a model was given. */
  vectorProblem?: string;
  /** When the service wants to be asked again. */
  retryAt?: number;
  saveProblem?: string;
}

async function buildSegment(files: CodeFiles, job: SegmentJob): Promise<BuiltSegment> {
  const { cache } = files;
  const vectors = job.model && new BatchVectors(job.model, cache);
  const stamps: BuiltSegment['stamps'] = [];
  const terms: FileTerms[] = [];
  const uses: FileUses[] = [];
  for (const path of job.paths) {
    const file = files.readIfAble(path);
    stamps.push(file?.stamp);
    if (!file || file.isBinary) {
      terms.push(NO_TERMS);
      uses.push(NO_USES);
      continue;
    }
    let loading: Promise<Outline> | undefined;
    const outline = (): Promise<Outline> => (loading ??= files.loadOutline(file));
    const kept = cache.get<FileTerms>(file, TERMS_PART);
    terms.push(
      kept ?? cache.put(file, TERMS_PART, termsOfFile(path, file.source, await outline())),
    );
    uses.push(await usesOf(cache, file, outline));
    await vectors?.add(file, outline);
  }

  const built: BuiltSegment = { data: packSegment(terms), stamps, uses };
  try {
    built.vectors = await vectors?.finish();
  } catch (error) {
    built.vectorProblem = messageOf(error);
    built.retryAt = retryTimeOf(error);
  }
  cache.close();
  built.saveProblem = cache.problem;
  return handOver(built, [
    ...Object.values(built.data),
    ...(built.vectors ? [built.vectors.codes] : []),
  ]);
}

async function usesOf(
  cache: ParseCache,
  file: CodeFile,
  outline: () => Promise<Outline>,
): Promise<FileUses> {
  if (!isParsed(file.path)) return usesOfFile(file, emptyOutline());
  const kept = cache.get<FileUses>(file, 'uses');
  return kept ?? cache.put(file, 'uses', usesOfFile(file, await outline()));
}

/** For a map of files that the index does not hold. */
async function readUses(
  files: CodeFiles,
  job: { project: Project; paths: string[] },
): Promise<{ stamp: FileStamp | undefined; uses: FileUses }[]> {
  const read = [];
  for (const path of job.paths) {
    const file = files.readIfAble(path);
    const uses = file ? await usesOf(files.cache, file, () => files.loadOutline(file)) : NO_USES;
    read.push({ stamp: file?.stamp, uses });
  }
  return read;
}

/** For each file: how often it has each word, in any letter case, and the most worth that one short stretch has. */
async function countWords(
  files: CodeFiles,
  job: {
    project: Project;
    paths: string[];
    words: { text: string; worth: number }[];
    deadline: number;
  },
): Promise<({ ofWords: number[]; bestStretch: number } | undefined)[]> {
  return job.paths.map((path) => {
    if (Date.now() > job.deadline) return undefined;
    const text = files.readIfAble(path)?.source.text.toLowerCase() ?? '';
    const stretches = new Float32Array(Math.ceil(text.length / STRETCH_LENGTH) + 1);
    const ofWords = job.words.map(({ text: word, worth }) => {
      let count = 0;
      // Each stretch overlaps the next, so that no sentence is cut in two.
      let next = 0;
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
        const stretch = Math.floor(at / STRETCH_LENGTH);
        for (next = Math.max(next, stretch); next <= stretch + 1; next++)
          (stretches[next] as number) += worth;
        count++;
      }
      return count;
    });
    return { ofWords, bestStretch: stretches.reduce((most, each) => Math.max(most, each), 0) };
  });
}

export const segmentJobs = {
  countWords: withFiles(countWords),
  readUses: withFiles(readUses),
  buildSegment: withFiles(buildSegment),
  prune: withFiles(async ({ cache }, job: { project: Project; paths: string[] }) =>
    cache.prune(job.paths),
  ),
};

/** A file's vectors as the cache keeps them: a row for each passage, and the hash of its text. */
interface FileVectors extends Vectors {
  hashes: string[];
}

interface WantedRow {
  file: CodeFile;
  vectors: FileVectors;
  row: number;
  text: string;
}

/** Gathers the vectors of a batch's files. The model sees only passages that it has not seen before. */
class BatchVectors {
  private readonly ofFiles: Vectors[] = [];
  private readonly wanted: WantedRow[] = [];

  constructor(
    private readonly model: Model,
    private readonly cache: ParseCache,
  ) {}

  async add(file: CodeFile, outline: () => Promise<Outline>): Promise<void> {
    const kept = this.cache.get<FileVectors>(file, this.model.id);
    this.ofFiles.push(kept ?? this.reuseEarlierVersion(file, await outline()));
  }

  async finish(): Promise<Vectors> {
    if (this.wanted.length > 0) await this.embedWanted();
    const count = this.ofFiles.reduce((sum, { scales }) => sum + scales.length, 0);
    const all = emptyVectors(count, this.model.dimensions);
    let row = 0;
    for (const vectors of this.ofFiles) {
      copyRows(vectors, 0, all, row, vectors.scales.length);
      row += vectors.scales.length;
    }
    return all;
  }

  private reuseEarlierVersion(file: CodeFile, outline: Outline): Vectors {
    const texts = passageTexts(file.path, file.source, outline);
    const hashes = texts.map((text) =>
      createHash('sha1').update(text).digest('base64').slice(0, 12),
    );
    const vectors = { ...emptyVectors(texts.length, this.model.dimensions), hashes };
    const earlier = this.cache.latest<FileVectors>(file.path, this.model.id);
    const earlierRows = new Map(earlier?.hashes.map((hash, row) => [hash, row]));
    texts.forEach((text, row) => {
      const earlierRow = earlierRows.get(hashes[row] as string);
      if (earlier && earlierRow !== undefined) copyRows(earlier, earlierRow, vectors, row);
      else this.wanted.push({ file, vectors, row, text });
    });
    if (this.wanted.at(-1)?.file !== file) this.cache.put(file, this.model.id, vectors);
    return vectors;
  }

  /** Each file is kept as soon as it is whole, so that a service's failure loses little. */
  private async embedWanted(): Promise<void> {
    const { wanted, model } = this;
    const encoder = await encoderFor(model);
    for (let first = 0; first < wanted.length; first += encoder.batchSize) {
      const batch = wanted.slice(first, first + encoder.batchSize);
      const made = await encoder.embed(batch.map(({ text }) => text));
      batch.forEach(({ file, vectors, row }, at) => {
        copyRows(made, at, vectors, row);
        if (wanted[first + at + 1]?.file !== file) this.cache.put(file, model.id, vectors);
      });
    }
  }
}

/** The model is shown the names of the file and the symbol, and then the passage. */
function passageTexts(path: string, source: SourceText, outline: Outline): string[] {
  const { title } = titleOf(path);
  return cutIntoPassages(source, outline).passages.map(({ chunk, text }) => {
    const name = outline.symbols[chunk]?.qualifiedName ?? '';
    return `${title} ${name}\n${text.slice(0, MAX_TEXT_LENGTH)}`;
  });
}
