import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { IndexReport, RankedReply } from '../../packages/search/src/tools.ts';
import { callTool, textOf, waitUntilRanked } from './hub-process.ts';
import { type Files, writeFiles } from './sandbox.ts';

/** The code tools, as an agent in one folder calls them. */
export class Code {
  constructor(
    readonly client: Client,
    readonly root: string,
  ) {}

  call<Reply = RankedReply>(tool: string, input: object): Promise<Reply> {
    return callTool(this.client, tool, { project: this.root, ...input });
  }

  text(tool: string, input: object): Promise<string> {
    return textOf(this.client, tool, { project: this.root, ...input });
  }

  ready(): Promise<IndexReport> {
    return waitUntilRanked(this.client, this.root);
  }

  /** On a busy machine parsing can outlast a call. The reply then says so, and is asked for again. */
  async search(query: string, input: object = {}): Promise<RankedReply> {
    for (;;) {
      const reply = await this.call('search', { query, ...input });
      if (!reply.warnings?.some(({ code }) => code === 'index_lagging')) return reply;
    }
  }

  async ids(query: string, input: object = {}): Promise<string[]> {
    return (await this.search(query, input)).results.map((result) => result.chunk_id);
  }

  /** Each result of `find` as `path:line`. */
  async places(symbol: string, input: object = {}): Promise<string[]> {
    const { results } = await this.call<{ results: { path: string; line: number }[] }>('find', {
      symbol,
      ...input,
    });
    return results.map(({ path, line }) => `${path}:${line}`);
  }

  write(files: Files): void {
    writeFiles(this.root, files);
  }
}
