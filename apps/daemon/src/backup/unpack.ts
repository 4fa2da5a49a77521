import { createHash } from 'node:crypto';
import { createWriteStream, mkdirSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import { codeStorageFailure, HubError, messageOf } from '@repohub/core';
import { type ArchiveEntry, damaged, MAX_ENTRIES, MAX_JSON_BYTES } from '@repohub/core/archive';
import yauzl, { type Entry as ZipEntry, type ZipFile } from 'yauzl';

/** Each name starts with a letter or digit, so none is `..`, and none is empty. */
const PLAIN_PATH = /^(?:\w[\w.-]{0,199}\/){0,7}\w[\w.-]{0,199}$/;
/** What file managers add when a person packs the entries again. */
const CLUTTER = /\/$|^__MACOSX\/|(?:^|\/)\.DS_Store$/;
const TOP_JSON_FILE = /^[^/]+\.json$/;
const FILE_TYPE_BITS = 0o170000;
const REGULAR_FILE = 0o100000;

/** Unpacks an archive into an empty folder, once its names and sizes have passed. */
export async function unpack(
  archive: string,
  folder: string,
  byteLimit: number,
): Promise<ArchiveEntry[]> {
  let zip: ZipFile | undefined;
  try {
    zip = await yauzl.openPromise(archive, { autoClose: false });
    const entries: ArchiveEntry[] = [];
    for (const entry of await listEntries(zip, byteLimit)) {
      entries.push(await unpackEntry(zip, entry, folder));
    }
    return entries;
  } catch (thrown) {
    const error = codeStorageFailure(thrown, 'unpack');
    throw error instanceof HubError ? error : damaged(messageOf(error));
  } finally {
    zip?.close();
  }
}

async function listEntries(zip: ZipFile, byteLimit: number): Promise<ZipEntry[]> {
  if (zip.entryCount > MAX_ENTRIES) {
    throw damaged(`it has ${zip.entryCount} entries; the limit is ${MAX_ENTRIES}`);
  }
  const entries = new Map<string, ZipEntry>();
  let bytes = 0;
  for await (const entry of zip.eachEntry()) {
    const name = entry.fileName;
    if (CLUTTER.test(name)) continue;
    const subject = `its entry ${JSON.stringify(name.slice(0, 200))}`;
    const type = (entry.externalFileAttributes >>> 16) & FILE_TYPE_BITS;
    if (!PLAIN_PATH.test(name)) throw damaged(`${subject} has a path that no export has`);
    if (type !== 0 && type !== REGULAR_FILE) throw damaged(`${subject} is not a regular file`);
    if (entries.has(name)) throw damaged(`${subject} is there twice`);
    if (TOP_JSON_FILE.test(name) && entry.uncompressedSize > MAX_JSON_BYTES)
      throw damaged(`${name} has ${entry.uncompressedSize} bytes; the limit is ${MAX_JSON_BYTES}`);
    entries.set(name, entry);
    bytes += entry.uncompressedSize;
  }
  if (bytes > byteLimit)
    throw damaged(`it unpacks to ${bytes} bytes, and the limit is ${byteLimit}`);
  return [...entries.values()];
}

/** The library stops an entry that outgrows its stated size, but leaves its checksum to us. */
async function unpackEntry(zip: ZipFile, entry: ZipEntry, folder: string): Promise<ArchiveEntry> {
  const file = path.join(folder, entry.fileName);
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const hash = createHash('sha256');
  let checksum = 0;
  await pipeline(
    await zip.openReadStreamPromise(entry),
    async function* (chunks: AsyncIterable<Buffer>) {
      for await (const chunk of chunks) {
        hash.update(chunk);
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    },
    createWriteStream(file, { flags: 'wx', mode: 0o600, flush: true }),
  );
  if (checksum !== entry.crc32) throw damaged(`${entry.fileName} fails its checksum`);
  return { name: entry.fileName, bytes: entry.uncompressedSize, sha256: hash.digest('hex') };
}
