/** One `zoekt-webserver`, through its JSON API. All that it sends is bounded, and checked before use. */

import { readFile } from 'node:fs/promises';
import { HubError, preview } from '@repohub/core';
import { isLoopback } from '@repohub/core/hub';
import pLimit from 'p-limit';
import * as z from 'zod';
import { fetchOrExplain, type Response } from '../code/embeddings/fetching.ts';
import { TOO_LATE } from './problems.ts';

export interface RemoteSettings {
  name: string;
  url: string;
  groups: string[];
  tokenFile?: string;
  tokenVariable?: string;
  /** With it, the token is the password of basic authentication. */
  user?: string;
}

const MAX_ANSWER_MIB = 32;
/** With the size of an answer, this bounds the memory that one server can take. */
const MAX_SEARCHES_AT_ONCE = 16;
const MAX_LISTING_MIB = 128;
const MAX_COMPLAINT_LENGTH = 200;
/** Zoekt is told to stop early enough to send what it has. */
const SEARCH_SHARE_OF_TIME = 0.7;

/** Go writes an empty list as null. */
function listOf<Item extends z.ZodType>(item: Item) {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

const name = z.string().min(1).max(4096);
const count = z.int().min(0);
const commit = z
  .string()
  .optional()
  .transform((given) => (/^[0-9a-f]{7,64}$/.test(given ?? '') ? given : undefined));

const fileMatch = z.object({
  Repository: name,
  FileName: name,
  Version: commit,
  /** In base64, as are the chunks. */
  Content: z.string().default(''),
  ChunkMatches: listOf(
    z.object({
      Content: z.string().nullable(),
      ContentStart: z.object({
        LineNumber: z
          .int()
          .min(1)
          .max(2 ** 31),
      }),
      FileName: z.boolean(),
    }),
  ),
});

const searchAnswer = z.object({
  Result: z.object({
    Files: listOf(fileMatch),
    FileCount: count,
    MatchCount: count,
    FilesSkipped: count,
    ShardsSkipped: count,
    Crashes: count,
  }),
});

const listAnswer = z.object({
  List: z.object({
    Crashes: count,
    Repos: listOf(
      z.object({
        Repository: z.object({
          Name: name,
          URL: z.string().default(''),
          Source: z.string().default(''),
          Branches: listOf(z.object({ Version: commit })),
        }),
        IndexMetadata: z.object({ IndexTime: z.string().transform(Date.parse).pipe(z.number()) }),
        Stats: z.object({ Documents: count }),
      }),
    ),
  }),
});

export type FileMatch = z.output<typeof fileMatch>;
export type Listing = z.output<typeof listAnswer>['List'];

export interface SearchOptions {
  /** The most matches to ask for. */
  limit: number;
  deadline: number;
  contextLines?: number;
  /** Each file comes with all its text. */
  isWhole?: boolean;
}

export interface Found {
  files: FileMatch[];
  /** Why the server may have more. */
  cutBy?: 'limit' | 'time' | 'shards';
}

/** Each failure is a `HubError` whose message ends a sentence about the remote, and names no address or secret. */
export class ZoektClient {
  private readonly inTurn = pLimit(MAX_SEARCHES_AT_ONCE);

  constructor(private readonly settings: RemoteSettings) {}

  async list(deadline: number): Promise<Listing> {
    return (await this.post('list', { Q: '' }, listAnswer, MAX_LISTING_MIB, deadline)).List;
  }

  search(query: string, options: SearchOptions): Promise<Found> {
    return this.inTurn(() => this.searchNow(query, options));
  }

  private async searchNow(query: string, options: SearchOptions): Promise<Found> {
    const { limit, deadline, contextLines = 0, isWhole = false } = options;
    const milliseconds = Math.ceil(Math.max(1, deadline - Date.now()) * SEARCH_SHARE_OF_TIME);
    // One match more than is wanted tells a full answer from a cut one.
    const most = limit + 1;
    const Opts = {
      ChunkMatches: true,
      NumContextLines: contextLines,
      Whole: isWhole,
      ShardMaxMatchCount: most,
      TotalMaxMatchCount: most,
      MaxMatchDisplayCount: most,
      MaxWallTime: milliseconds * 1e6,
    };
    const body = { Q: query, Opts };
    const { Result } = await this.post('search', body, searchAnswer, MAX_ANSWER_MIB, deadline);
    const files = Result.Files.slice(0, most);
    if (Result.MatchCount > limit || Math.max(Result.FileCount, Result.Files.length) > files.length)
      return { files, cutBy: 'limit' };
    if (Result.Crashes > 0) return { files, cutBy: 'shards' };
    return Result.FilesSkipped + Result.ShardsSkipped > 0 ? { files, cutBy: 'time' } : { files };
  }

  private async post<Schema extends z.ZodType>(
    route: string,
    body: object,
    schema: Schema,
    maxMib: number,
    deadline: number,
  ): Promise<z.output<Schema>> {
    const { url, user } = this.settings;
    const token = await this.readToken();
    const basic = Buffer.from(`${user}:${token}`).toString('base64');
    const authorization = user ? `Basic ${basic}` : `Bearer ${token}`;
    const signal = AbortSignal.timeout(Math.max(0, Math.ceil(deadline - Date.now())));
    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(token && { authorization }) },
      body: JSON.stringify(body),
      redirect: 'manual',
      signal,
    } as const;

    let response: Response;
    let answer: unknown;
    try {
      const isDirect = isLoopback(new URL(url).hostname);
      response = await fetchOrExplain(`${url}/api/${route}`, request, isDirect);
      answer = await readJson(response, maxMib);
    } catch (error) {
      if (error instanceof HubError) throw error;
      if (signal.aborted) throw new HubError('deadline_exceeded', TOO_LATE);
      throw unavailable(`it cannot be reached (${causeOf(error)})`);
    }
    if (!response.ok) throw refusalOf(response.status, answer, token ? [basic, token] : []);
    const parsed = schema.safeParse(answer);
    if (parsed.success) return parsed.data;
    throw unavailable("its answer is not Zoekt's JSON; zoekt-webserver needs -rpc");
  }

  /** It is read for each request, so a renewed file needs no restart. */
  private async readToken(): Promise<string | undefined> {
    const { tokenFile, tokenVariable } = this.settings;
    if (!tokenFile && !tokenVariable) return undefined;
    const written = tokenFile
      ? await readFile(tokenFile, 'utf8').catch(() => undefined)
      : process.env[tokenVariable as string];
    const token = written?.trim() ?? '';
    if (/^[ -~]+$/.test(token)) return token;
    const key = tokenFile ? 'token_file' : 'token_env';
    throw unavailable(`the profile's ${key} gives no token, which is one line of ASCII`);
  }
}

/** Gives undefined for what is not JSON. */
async function readJson({ body }: Response, maxMib: number): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxMib * 2 ** 20)
      throw new HubError('limit_exceeded', `its answer is larger than ${maxMib} MiB`);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    return undefined;
  }
}

function refusalOf(status: number, answer: unknown, secrets: string[]): HubError {
  if (status < 400) return unavailable(`it redirects (HTTP ${status}), which is never followed`);
  if (status === 401 || status === 403)
    return unavailable(`it refuses the hub's credentials (HTTP ${status})`);
  if (status === 404) return unavailable('it has no JSON API there; zoekt-webserver needs -rpc');
  const complaint = z.object({ Error: z.string() }).safeParse(answer).data?.Error;
  const cleaned = secrets.reduce((text, secret) => text.replaceAll(secret, '…'), complaint ?? '');
  const quoted = cleaned && `, and says ${JSON.stringify(preview(cleaned, MAX_COMPLAINT_LENGTH))}`;
  return unavailable(`it answers HTTP ${status}${quoted}`);
}

/** The system's messages have the address in them, so only their code is told. */
function causeOf(error: unknown): string {
  const { code, cause } = error as { code?: unknown; cause?: unknown };
  if (typeof code === 'string') return code;
  return cause ? causeOf(cause) : 'no connection';
}

function unavailable(problem: string): HubError {
  return new HubError('backend_unavailable', problem);
}
