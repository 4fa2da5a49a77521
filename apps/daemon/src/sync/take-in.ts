/** Merges the files of a commit that the command line has fetched. One bad file costs only itself. */
import { checkDepth, HubError, parsedOrUndefined, preview } from '@repohub/core';
import { refusal } from '@repohub/core/archive';
import type { Database } from '@repohub/core/database';
import { type Blob, type Checkout, Commits } from '@repohub/core/git';
import { type Arrival, type Exchange, foldArrivals } from '@repohub/core/sync';
import type { Incoming } from './sync-reply.ts';

export const MAX_FILE_BYTES = 16 * 1024 * 1024;
const MAX_FILES = 100_000;
const MAX_TOTAL_BYTES = 256 * 1024 * 1024;
const BATCH = { files: 500, bytes: MAX_FILE_BYTES };
const MAX_NAMED = 20;

interface RemoteFile extends Blob {
  name: string;
  exchange: Exchange;
}

type Refuse = (file: string, reason: string) => void;

export async function takeIn(
  { $client: client }: Database,
  checkout: Checkout,
  commit: string,
  exchanges: Map<string, Exchange>,
): Promise<Incoming> {
  const arrived: Arrival[] = [];
  const refused: Incoming['refused'] = [];
  let refused_count = 0;
  const refuse: Refuse = (file, reason) => {
    if (++refused_count <= MAX_NAMED)
      refused.push({ file: preview(file, 200), reason: preview(reason, 300) });
  };
  // Inside a batch's transaction this is a savepoint, so a refused file leaves nothing behind.
  const take = client.transaction(({ name, exchange }: RemoteFile, bytes: Buffer) => {
    const content = parsedOrUndefined(new TextDecoder().decode(bytes));
    if (content === undefined) throw refusal('It is not JSON.');
    checkDepth(content);
    return exchange.take(name, content);
  });
  const takeAll = client.transaction((files: RemoteFile[], contents: Buffer[]) => {
    for (const [at, file] of files.entries()) {
      try {
        const arrival = take(file, contents[at] as Buffer);
        if (arrival) arrived.push(arrival);
      } catch (error) {
        if (!(error instanceof HubError)) throw error;
        refuse(file.name, error.message);
      }
    }
  });

  for (const files of batchesOf(await filesOf(checkout, commit, exchanges, refuse))) {
    takeAll.immediate(
      files,
      (await new Commits(checkout).contentsOf(files)) ?? unreadable(checkout),
    );
  }
  return { arrived: foldArrivals(arrived), refused, refused_count };
}

/** Folders are not entered, and a file that no part knows is left for the repohub that does. */
async function filesOf(
  checkout: Checkout,
  commit: string,
  exchanges: Map<string, Exchange>,
  refuse: Refuse,
): Promise<RemoteFile[]> {
  const listing = await checkout.askOfCommits(['ls-tree', '-z', '--long', '--full-tree', commit]);
  const files: RemoteFile[] = [];
  for (const line of (listing ?? unreadable(checkout)).split('\0')) {
    const name = line.slice(line.indexOf('\t') + 1);
    const [, exchange] = [...exchanges].find(([prefix]) => name.startsWith(prefix)) ?? [];
    if (!exchange) continue;
    const [, id, size] = /^100\d{3} blob (\w+) +(\d+)\t/.exec(line) ?? [];
    if (!id) refuse(name, 'It is no regular file.');
    else if (Number(size) > MAX_FILE_BYTES) refuse(name, tooLarge(Number(size)));
    else files.push({ name, id, size: Number(size), exchange });
  }

  // The smallest come first, so that a few huge files cannot crowd out the rest.
  let bytes = 0;
  const fitting = files
    .sort((left, right) => left.size - right.size)
    .filter(({ name, size }, at) => {
      bytes += size;
      const fits = at < MAX_FILES && bytes <= MAX_TOTAL_BYTES;
      if (!fits)
        refuse(name, `The remote has over ${MAX_FILES} files or ${MAX_TOTAL_BYTES} bytes.`);
      return fits;
    });
  return fitting.sort((left, right) => (left.name < right.name ? -1 : 1));
}

export function tooLarge(bytes: number): string {
  return `It has ${bytes} bytes; the limit is ${MAX_FILE_BYTES}.`;
}

function* batchesOf(files: RemoteFile[]): Generator<RemoteFile[]> {
  let batch: RemoteFile[] = [];
  let bytes = 0;
  for (const file of files) {
    batch.push(file);
    bytes += file.size;
    if (batch.length < BATCH.files && bytes < BATCH.bytes) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

function unreadable({ problem = 'Git gave no cause.' }: Checkout): never {
  throw new HubError('source_not_found', `What was fetched cannot be read. ${problem}`);
}
