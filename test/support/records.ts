import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { RecordItem, RecordsReply, WriteReply } from '../../packages/records/src/index.ts';
import { callTool, textOf } from './hub-process.ts';
import { writeFiles } from './sandbox.ts';

/** The record tools, as an agent in one folder calls them. */
export class Records {
  constructor(
    readonly client: Client,
    readonly root: string,
  ) {}

  call<Reply>(tool: string, input: object): Promise<Reply> {
    return callTool(this.client, tool, { project: this.root, ...input });
  }

  text(tool: string, input: object): Promise<string> {
    return textOf(this.client, tool, { project: this.root, ...input });
  }

  memo(input: object): Promise<WriteReply> {
    return this.call('memo_write', { mode: 'create', ...input });
  }

  checkpoint(input: object): Promise<WriteReply> {
    return this.call('checkpoint_write', { mode: 'create', ...input });
  }

  /** Creates a memo, and gives its id. */
  async save(content: string, input: object = {}): Promise<string> {
    return (await this.memo({ content, ...input })).record.id;
  }

  update(id: string, revision: number, input: object): Promise<WriteReply> {
    return this.memo({ mode: 'update', id, expected_revision: revision, ...input });
  }

  query(input: object): Promise<RecordsReply> {
    return this.call('project_records', input);
  }

  async ids(input: object): Promise<string[]> {
    return (await this.query(input)).items.map((item) => item.id);
  }

  async get(id: string, input: object = {}): Promise<RecordItem> {
    return (await this.query({ mode: 'get', id, ...input })).items[0] as RecordItem;
  }

  /** The items of every page. */
  async all(input: object = { mode: 'list' }): Promise<RecordItem[]> {
    let page = await this.query(input);
    const { items } = page;
    while (page.next_cursor) {
      page = await this.query({ cursor: page.next_cursor });
      items.push(...page.items);
    }
    return items;
  }

  edit(file: string, change: (text: string) => string): void {
    writeFiles(this.root, { [file]: change(readFileSync(path.join(this.root, file), 'utf8')) });
  }
}

export function codesOf(reply: { warnings: { code: string }[] }): string[] {
  return reply.warnings.map((warning) => warning.code);
}
