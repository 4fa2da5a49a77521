import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fetchOrExplain } from './fetching.ts';
import { MODEL_FILES } from './static-table.ts';

const MAX_FILE_BYTES = 1024 * 1024 * 1024;
const TIME_LIMIT_MS = 30 * 60_000;

export interface DownloadProgress {
  bytes: number;
  /** Of the files that have been asked for so far, as far as the server has said. */
  totalBytes: number;
}

/** Fetches a model's files from a Hugging Face server. The folder appears only when it is whole. */
export async function downloadModel(
  { name, folder, endpoint }: { name: string; folder: string; endpoint: string },
  progress: DownloadProgress,
): Promise<void> {
  const unfinished = `${folder}.partial`;
  await mkdir(unfinished, { recursive: true, mode: 0o700 });
  try {
    for (const file of Object.values(MODEL_FILES)) {
      await save(`${endpoint}/${name}/resolve/main/${file}`, path.join(unfinished, file), progress);
    }
    await rename(unfinished, folder);
  } finally {
    await rm(unfinished, { recursive: true, force: true });
  }
}

async function save(url: string, file: string, progress: DownloadProgress): Promise<void> {
  const response = await fetchOrExplain(url, { signal: AbortSignal.timeout(TIME_LIMIT_MS) });
  const { body, headers, ok, status } = response;
  const subject = path.basename(file);
  const announced = Number(headers.get('content-length'));
  const tooLarge = new Error(`its ${subject} is larger than 1 GiB`);
  if (!ok || !body || announced > MAX_FILE_BYTES) {
    await body?.cancel();
    throw ok ? tooLarge : new Error(`${new URL(url).host} answered ${status} for ${subject}`);
  }

  progress.totalBytes += announced;
  const limit = progress.bytes + MAX_FILE_BYTES;
  async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      progress.bytes += chunk.length;
      if (progress.bytes > limit) throw tooLarge;
      yield chunk;
    }
  }
  await pipeline(counted(body), createWriteStream(file));
}
