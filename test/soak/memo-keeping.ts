import assert from 'node:assert/strict';
import type { RecordsReply } from '../../packages/records/src/query/query-input.ts';
import type { RecordItem } from '../../packages/records/src/views/record-item.ts';
import type { WriteReply } from '../../packages/records/src/writing/write-inputs.ts';
import type { Seat } from './seat.ts';

interface LoggedMemo {
  id: string;
  revision: number;
  /** One word, which no other memo or revision has. */
  content: string;
  /** The version of the module whose first line it cites. */
  citedVersion: number;
}

/** One client's memos, and the log of those writes that the hub acknowledged. */
export class MemoKeeping {
  acknowledged = 0;
  private readonly memos: LoggedMemo[] = [];
  private readonly unaudited = new Set<LoggedMemo>();
  /** An update that got no answer, and so may or may not have been made. */
  private unanswered: { memo: LoggedMemo; content: string } | undefined;
  private attempts = 0;

  constructor(private readonly seat: Seat) {}

  async write(): Promise<void> {
    const { desk, dice } = this.seat;
    const content = `note${desk.name}n${++this.attempts}x`;
    if (this.memos.length > 0 && dice.oneIn(3)) return this.update(dice.pick(this.memos), content);
    const { record } = await this.seat.call<WriteReply>('memo_write', {
      mode: 'create',
      content,
      anchors: [`${desk.module}:1`],
    });
    const memo = { id: record.id, revision: 1, content, citedVersion: desk.moduleVersion };
    this.memos.push(memo);
    this.acknowledge(memo);
  }

  async read(): Promise<void> {
    const memo = this.seat.dice.pick(this.memos.slice(-5)) as LoggedMemo | undefined;
    if (memo) await this.check(memo);
  }

  /** Reads back what was written since the last audit, or everything. */
  async audit(extent: 'recent' | 'all'): Promise<void> {
    if (this.unanswered) {
      const { memo, content } = this.unanswered;
      const stored = await this.query({ mode: 'get', id: memo.id });
      if (stored[0]?.revision === memo.revision + 1)
        Object.assign(memo, { content, revision: memo.revision + 1 });
      this.unaudited.add(memo);
      this.unanswered = undefined;
    }
    for (const memo of extent === 'all' ? this.memos : this.unaudited) await this.check(memo);
    this.unaudited.clear();
  }

  private async update(memo: LoggedMemo, content: string): Promise<void> {
    this.unanswered = { memo, content };
    const change = { mode: 'update', id: memo.id, expected_revision: memo.revision, content };
    await this.seat.call('memo_write', change);
    this.unanswered = undefined;
    Object.assign(memo, { content, revision: memo.revision + 1 });
    this.acknowledge(memo);
  }

  private acknowledge(memo: LoggedMemo): void {
    this.acknowledged++;
    this.unaudited.add(memo);
  }

  private async check({ id, revision, content, citedVersion }: LoggedMemo): Promise<void> {
    const found = await this.query({ query: content, response_view: 'full' });
    const freshness = citedVersion === this.seat.desk.moduleVersion ? 'fresh' : 'stale';
    assert.deepEqual(
      found.map((memo) => [memo.id, memo.revision, memo.payload?.content, memo.freshness]),
      [[id, revision, content, freshness]],
    );
  }

  private async query(input: object): Promise<RecordItem[]> {
    return (await this.seat.call<RecordsReply>('project_records', input)).items;
  }
}
