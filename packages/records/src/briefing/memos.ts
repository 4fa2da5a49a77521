/** The memos and reports that have gone stale, and the memos that bear on the work in hand. */
import {
  type BriefingLine,
  type BriefingSection,
  type FittingMemo,
  IMPORTANCE,
  labelOf,
  preview,
} from '@repohub/core';
import { Pacer } from '@repohub/core/files';
import { bylineOf } from '@repohub/core/sync';
import { conflictsOf } from '../exchange/merge.ts';
import { memosAbout } from '../memos/related-memos.ts';
import { labelsOf } from '../payloads.ts';
import { authorsOf, type StoredRecord } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import { listRecords, memosWithRivals, readRecords } from '../store/selections.ts';
import { headlineOf, noteOn } from '../views/view-record.ts';

const MAX_LISTED = 5;
const MAX_LISTED_ELSEWHERE = 3;
/** A briefing is quick, so it judges only the newest, and says so. */
const MAX_JUDGED_MEMOS = 200;
const MAX_JUDGED_REPORTS = 10;
const MAX_CONTENT_LENGTH = 400;

export async function briefMemos(
  call: RecordCall,
  topic: string | undefined,
): Promise<BriefingSection[]> {
  const fitting = topic ? await memosOn(call, topic) : [];
  const [memos, reports] = await Promise.all([staleMemos(call, fitting), reportSections(call)]);
  return [
    ...memos,
    conflictSection(call),
    ...reports,
    { name: 'memos', lines: fitting.map(lineOf) },
  ];
}

function lineOf(memo: FittingMemo, at: number): BriefingLine {
  return {
    text: `${labelOf(memo)}: ${memo.title}`,
    importance: at < 2 ? IMPORTANCE.normal : IMPORTANCE.low,
  };
}

/** A fitting memo has a line of its own, which names its branch. */
async function staleMemos(call: RecordCall, fitting: FittingMemo[]): Promise<BriefingSection[]> {
  const filter = { kind: 'memo', validity: 'current', isAnchored: true } as const;
  const anchored = listRecords(call.store, call.project, filter, MAX_JUDGED_MEMOS + 1);
  const stale: BriefingLine[] = [];
  const elsewhere: BriefingLine[] = [];
  const pacer = new Pacer();
  for (const { key } of anchored.slice(0, MAX_JUDGED_MEMOS)) {
    const memo = call.store.read(key);
    if (pacer.isDue()) await pacer.rest();
    const { title, freshness, other_branch } = noteOn(call, memo, await call.judgeAnchors(memo));
    if (other_branch) {
      if (fitting.some(({ id }) => id === memo.id)) continue;
      const text = `${nameOf(memo)} is about code that is only on branch ${other_branch}: ${title}`;
      elsewhere.push({ text, importance: IMPORTANCE.low });
    } else if (freshness === 'stale') {
      const importance = stale.length === 0 ? IMPORTANCE.urgent : IMPORTANCE.normal;
      stale.push({ text: `${nameOf(memo)} cites code that has changed: ${title}`, importance });
    }
  }

  const lines = stale.slice(0, MAX_LISTED);
  const omitted = stale.length - lines.length;
  if (anchored.length > MAX_JUDGED_MEMOS) {
    const text = `Only the newest ${MAX_JUDGED_MEMOS} anchored memos were judged; project_records with freshness stale judges all.`;
    lines.push({ text, importance: IMPORTANCE.normal });
  }
  return [
    { name: 'stale', lines, omitted },
    { name: 'memos', lines: elsewhere.slice(0, MAX_LISTED_ELSEWHERE) },
  ];
}

function conflictSection({ store, project }: RecordCall): BriefingSection {
  const memos = memosWithRivals(store, project, MAX_JUDGED_MEMOS).filter(
    (memo) => conflictsOf(store, memo).length > 0,
  );
  const lines = memos.slice(0, MAX_LISTED).map((memo) => ({
    text: `${nameOf(memo)} was changed in two places at once; read it, and settle that: ${headlineOf(memo)}`,
    importance: IMPORTANCE.normal,
  }));
  return { name: 'stale', lines, omitted: memos.length - lines.length };
}

function nameOf(memo: StoredRecord): string {
  const byline = bylineOf(authorsOf(memo));
  return byline ? `${memo.id} (imported ${byline})` : memo.id;
}

/** Names the failed and the stale among the last reports of each checklist and configuration. */
async function reportSections(call: RecordCall): Promise<BriefingSection[]> {
  const latest = new Map<string, StoredRecord<'verification'>>();
  const filter = { kind: 'verification' } as const;
  for (const report of readRecords(call.store, call.project, filter, MAX_JUDGED_REPORTS * 5)) {
    const name = preview(`${report.fields.check_id} (${report.fields.configuration})`, 120);
    if (!latest.has(name) && report.validity !== 'superseded') latest.set(name, report);
  }

  const failing: BriefingLine[] = [];
  const stale: BriefingLine[] = [];
  for (const [name, report] of [...latest].slice(0, MAX_JUDGED_REPORTS)) {
    const subject = `The report imported for ${name}, ${report.id},`;
    if (report.fields.outcome === 'failed') {
      failing.push({ text: `${subject} failed.`, importance: IMPORTANCE.normal });
    } else if ((await call.reports.judge(report, false)).validity === 'stale') {
      stale.push({ text: `${subject} was made on other files.`, importance: IMPORTANCE.normal });
    }
  }
  return [
    { name: 'failing', lines: failing },
    { name: 'stale', lines: stale },
  ];
}

export async function memosOn(call: RecordCall, topic: string): Promise<FittingMemo[]> {
  const memos: FittingMemo[] = [];
  for (const memo of memosAbout(call, topic, MAX_LISTED)) {
    const content = preview(labelsOf(memo.payload).content, MAX_CONTENT_LENGTH);
    memos.push({ ...noteOn(call, memo, await call.judgeAnchors(memo)), content });
  }
  return memos;
}
