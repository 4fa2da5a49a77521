/** Keeps a copy of a model from a Hugging Face server, checked against the server's checksums. */
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { readIfPresent } from '@repohub/core/files';
import { fetchOrExplain, type Response } from './fetching.ts';
import { MODEL_FILES } from './static-table.ts';

const MAX_FILE_BYTES = 1024 * 1024 * 1024;
const TIME_LIMIT_MS = 30 * 60_000;
const MAX_ATTEMPTS = 3;
const MAX_REDIRECTS = 5;
/** The server's checksum is the SHA-256 of a large file, and the Git id of a small one. */
const CHECKSUM = /^(?:W\/)?"?([0-9a-f]{64}|[0-9a-f]{40})"?$/;
const SHA256_LENGTH = 64;

/** A model that is fetched from a Hugging Face server into `folder`, once. */
export interface NamedModel {
  kind: 'hub';
  name: string;
  revision: string;
  folder: string;
  endpoint: string;
  token: string | undefined;
  /** Only a copy that is already there may be used. */
  isOffline: boolean;
}

export interface DownloadProgress {
  bytes: number;
  /** The size of the files that have been asked for so far, as far as the server has said. */
  totalBytes: number;
}

/** The folder appears only when it is whole. */
export async function downloadModel(model: NamedModel, progress: DownloadProgress): Promise<void> {
  const unfinished = `${model.folder}.partial`;
  await mkdir(unfinished, { recursive: true, mode: 0o700 });
  try {
    for (const name of Object.values(MODEL_FILES))
      await downloadFile(model, path.join(unfinished, name), progress);
    await rename(unfinished, model.folder);
  } finally {
    await rm(unfinished, { recursive: true, force: true });
  }
}

/** Names the first file that no longer has the checksum which it was downloaded with. */
export async function damagedFileIn(folder: string): Promise<string | undefined> {
  for (const name of Object.values(MODEL_FILES)) {
    const file = path.join(folder, name);
    const checksum = readIfPresent(`${file}.checksum`);
    if (checksum && !(await hasChecksum(file, checksum).catch(() => false))) return name;
  }
  return undefined;
}

async function downloadFile(
  model: NamedModel,
  file: string,
  progress: DownloadProgress,
): Promise<void> {
  const name = path.basename(file);
  const before = { ...progress };
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    Object.assign(progress, before);
    const { response, checksum } = await request(model, name);
    await save(response, file, progress);
    // A plain mirror gives no checksum.
    if (!checksum) return;
    if (await hasChecksum(file, checksum)) return writeFile(`${file}.checksum`, checksum);
  }
  throw new Error(
    `its ${name} came ${MAX_ATTEMPTS} times with another checksum than the server gives`,
  );
}

/** Redirects are followed here, since only the server's own answers have the checksum and get the token. */
async function request(
  { endpoint, name: model, revision, token }: NamedModel,
  name: string,
): Promise<{ response: Response; checksum: string | undefined }> {
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  let url = new URL(`${endpoint}/${model}/resolve/${revision}/${name}`);
  let checksum: string | undefined;
  for (let redirects = 0; ; redirects++) {
    const isServer = url.origin === new URL(endpoint).origin;
    const headers = isServer && token ? { authorization: `Bearer ${token}` } : undefined;
    const response = await fetchOrExplain(url.href, { headers, signal, redirect: 'manual' });
    const { ok, status } = response;
    const tag = response.headers.get('x-linked-etag') ?? (ok ? response.headers.get('etag') : '');
    if (isServer) checksum ??= CHECKSUM.exec(tag ?? '')?.[1];
    if (ok) return { response, checksum };

    await response.body?.cancel();
    const location = response.headers.get('location');
    if (!location || redirects === MAX_REDIRECTS) {
      const hint = status === 401 && isServer ? '; a private model needs a valid HF_TOKEN' : '';
      throw new Error(`${url.host} answered ${status} for ${name}${hint}`);
    }
    url = new URL(location, url);
  }
}

async function save(
  { body, headers }: Response,
  file: string,
  progress: DownloadProgress,
): Promise<void> {
  const announced = Number(headers.get('content-length'));
  const tooLarge = new Error(`its ${path.basename(file)} is larger than 1 GiB`);
  if (announced > MAX_FILE_BYTES) {
    await body?.cancel();
    throw tooLarge;
  }

  progress.totalBytes += announced;
  const limit = progress.bytes + MAX_FILE_BYTES;
  async function* counted(): AsyncGenerator<Uint8Array> {
    for await (const chunk of body ?? []) {
      progress.bytes += chunk.length;
      if (progress.bytes > limit) throw tooLarge;
      yield chunk;
    }
  }
  await pipeline(counted, createWriteStream(file));
}

async function hasChecksum(file: string, checksum: string): Promise<boolean> {
  const hash =
    checksum.length === SHA256_LENGTH
      ? createHash('sha256')
      : createHash('sha1').update(`blob ${(await stat(file)).size}\0`);
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest('hex') === checksum;
}
