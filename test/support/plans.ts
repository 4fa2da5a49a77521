import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type {
  ChangeReply,
  PlansReply,
  ReadReply,
  TaskView,
} from '../../packages/workplan/src/index.ts';
import { callTool, textOf } from './hub-process.ts';

type Fields = Record<string, unknown>;

export function tasksNamed(...titles: string[]): { title: string }[] {
  return titles.map((title) => ({ title }));
}

export function numberedTasks(count: number, fields: Fields = {}): Fields[] {
  return Array.from({ length: count }, (_, index) => ({ title: `Task ${index + 1}`, ...fields }));
}

/** The plan tools, as one agent session calls them. It carries the revision from reply to call. */
export class Plans {
  planID = '';
  revision = 0;

  constructor(
    readonly client: Client,
    readonly root: string,
    /** What a host plugin would add to each call. */
    private readonly injected: Fields = {},
  ) {}

  async call<Reply>(tool: string, input: object = {}): Promise<Reply> {
    const reply = await callTool<Reply & Partial<ChangeReply>>(this.client, tool, this.with(input));
    this.planID = reply.planID ?? this.planID;
    this.revision = reply.revision ?? this.revision;
    return reply;
  }

  text(tool: string, input: object = {}): Promise<string> {
    return textOf(this.client, tool, this.with(input));
  }

  create(tasks: object[], input: object = {}): Promise<ChangeReply> {
    return this.call('workplan_create', { objective: 'Ship it', tasks, ...input });
  }

  add(tasks: object[]): Promise<ChangeReply> {
    return this.call('workplan_add', { expectedRevision: this.revision, tasks });
  }

  update(taskID: string, input: object): Promise<ChangeReply> {
    return this.call('workplan_update', { expectedRevision: this.revision, taskID, ...input });
  }

  complete(taskID: string, input: object = {}): Promise<ChangeReply> {
    return this.call('workplan_complete', { expectedRevision: this.revision, taskID, ...input });
  }

  resume({ planID, revision }: { planID: string; revision: number }): Promise<ChangeReply> {
    return this.call('workplan_resume', { planID, expectedRevision: revision, reason: 'Go on' });
  }

  read(input: object = {}): Promise<ReadReply> {
    return this.call('workplan_read', input);
  }

  async task(taskID: string): Promise<TaskView> {
    return (await this.read({ taskID })).task as TaskView;
  }

  async pages(input: object): Promise<ReadReply[]> {
    const pages = [await this.read(input)];
    for (let cursor = pages[0]?.next_cursor; cursor; cursor = pages.at(-1)?.next_cursor) {
      pages.push(await this.read({ ...input, cursor }));
    }
    return pages;
  }

  list(): Promise<PlansReply> {
    return this.call('workplan_list');
  }

  private with(input: object): object {
    return { project: this.root, ...this.injected, ...input };
  }
}
