import type { ListSummary, Snapshot, Warning } from '@repohub/core';
import { refTo, type StoredRecord } from '../record.ts';
import { RecordCall } from '../record-call.ts';
import type { Candidate } from '../store/selections.ts';
import type { RecordItem } from '../views/record-item.ts';
import { type ViewOptions, viewRecord } from '../views/view-record.ts';
import type { RecordsMetadata } from './query-tool.ts';
import { warningsOnRead, warningsOnResume } from './read-warnings.ts';

/** A query that has used all its time still gets this long to judge the records of its page. */
const MIN_JUDGING_TIME_MS = 1000;
const OVERHEAD_BYTES = 1000;

/** The revisions that a query found. They are read, and judged, when a page needs them. */
export class RecordSnapshot implements Snapshot<RecordItem, RecordsMetadata> {
  readonly length: number;
  readonly bytes: number;
  private readonly keys: Uint32Array;
  private readonly revisions: Uint32Array;
  private readonly warnings = new WeakMap<RecordItem, Warning[]>();

  constructor(
    private readonly origin: Pick<RecordCall, 'resources' | 'project'>,
    readonly summary: ListSummary<RecordsMetadata>,
    candidates: Candidate[],
    private readonly options: ViewOptions,
  ) {
    this.keys = new Uint32Array(candidates.map((candidate) => candidate.key));
    this.revisions = new Uint32Array(candidates.map((candidate) => candidate.revision));
    this.length = candidates.length;
    this.bytes = this.keys.byteLength * 2 + OVERHEAD_BYTES;
  }

  async read(offset: number, count: number, deadline: number): Promise<RecordItem[]> {
    const { resources, project } = this.origin;
    const until = Math.max(deadline, Date.now() + MIN_JUDGING_TIME_MS);
    const call = new RecordCall(resources, project, until);
    const items: RecordItem[] = [];
    let room = this.options.byteLimit ?? Number.POSITIVE_INFINITY;
    for (let at = offset; at < offset + count && room > 0; at++) {
      const record = call.store.read(this.keys[at] as number, this.revisions[at]);
      const item = await viewRecord(call, record, this.options);
      this.warnings.set(item, await this.warningsOn(call, record, item));
      items.push(item);
      room -= JSON.stringify(item).length;
      // The rest are left to the next page.
      if (Date.now() > until) break;
    }
    return items;
  }

  warningsFor(items: RecordItem[]): Warning[] {
    return items.flatMap((item) => this.warnings.get(item) ?? []);
  }

  private async warningsOn(
    call: RecordCall,
    record: StoredRecord,
    item: RecordItem,
  ): Promise<Warning[]> {
    const { view } = this.options;
    if (record.revision < record.latestRevision) {
      const message = `This is revision ${record.revision} of ${record.id}, which is now at ${record.latestRevision}.`;
      return [{ code: 'newer_revision', message, ref: refTo(record) }];
    }
    if (view === 'handover' && record.kind === 'checkpoint')
      return warningsOnResume(call, record, item);
    return view === 'full' ? warningsOnRead(call, record, item) : [];
  }
}
