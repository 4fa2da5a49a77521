/** The memos and reports that have gone stale, and the memos that bear on the work in hand. */
import { type BriefingLine, type BriefingSection, IMPORTANCE, preview } from '@repohub/core';
import { Pacer } from '@repohub/core/files';
import { freshnessOf } from '../anchors/anchor.ts';
import type { StoredRecord } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import { listRecords, narrowRecords, readRecords } from '../store/selections.ts';
import { termsOf } from '../text/query-terms.ts';
import { findMatches } from '../text/ranking.ts';
import { headlineOf } from '../views/view-record.ts';

const MAX_LISTED = 5;
/** A briefing is quick, so it judges only the newest, and says so. */
const MAX_JUDGED_MEMOS = 200;
const MAX_JUDGED_REPORTS = 10;
const MAX_TOPIC_WORDS = 10;
/** Ten such words are within the limit of a query. */
const MAX_WORD_BYTES = 50;
/** Words of a task that say nothing of its subject. */
const STOP_WORDS = new Set(
  'the and for with that this from into when then than not are was has have its all any each every new add fix use make get set can should must will out our'.split(
    ' ',
  ),
);

export async function briefMemos(
  call: RecordCall,
  topic: string | undefined,
): Promise<BriefingSection[]> {
  const [memos, reports] = await Promise.all([staleMemos(call), reportSections(call)]);
  return [memos, ...reports, { name: 'memos', lines: topic ? await memosOn(call, topic) : [] }];
}

async function staleMemos(call: RecordCall): Promise<BriefingSection> {
  const filter = { kind: 'memo', validity: 'current', isAnchored: true } as const;
  const anchored = listRecords(call.store, call.project, filter, MAX_JUDGED_MEMOS + 1);
  const stale: BriefingLine[] = [];
  const pacer = new Pacer();
  for (const { key } of anchored.slice(0, MAX_JUDGED_MEMOS)) {
    const memo = call.store.read(key);
    if (pacer.isDue()) await pacer.rest();
    if (freshnessOf(await call.judgeAnchors(memo)) !== 'stale') continue;
    const importance = stale.length === 0 ? IMPORTANCE.urgent : IMPORTANCE.normal;
    stale.push({ text: `${memo.id} cites code that has changed: ${headlineOf(memo)}`, importance });
  }

  const lines = stale.slice(0, MAX_LISTED);
  const omitted = stale.length - lines.length;
  if (anchored.length > MAX_JUDGED_MEMOS) {
    const text = `Only the newest ${MAX_JUDGED_MEMOS} anchored memos were judged; project_records with freshness stale judges all.`;
    lines.push({ text, importance: IMPORTANCE.normal });
  }
  return { name: 'stale', lines, omitted };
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

async function memosOn(call: RecordCall, topic: string): Promise<BriefingLine[]> {
  const { store, project } = call;
  const words = (topic.slice(0, 2000).match(/[\p{L}\p{N}_]+/gu) ?? []).filter(saysSomething);
  const chosen = [...new Set(words)].slice(0, MAX_TOPIC_WORDS);
  if (chosen.length === 0) return [];

  const search = {
    terms: termsOf(chosen.join(' ')),
    owners: store.ownerKeys(project),
    needsEveryTerm: false,
    kind: 'memo' as const,
  };
  const matches = store.database.$client.transaction(findMatches)(store.words, search);
  const lines: BriefingLine[] = [];
  for (const { key } of narrowRecords(store, matches.best(MAX_LISTED), { validity: 'current' })) {
    const memo = store.read(key);
    const freshness = freshnessOf(await call.judgeAnchors(memo));
    const text = `${memo.id} (${freshness}): ${headlineOf(memo)}`;
    lines.push({ text, importance: lines.length < 2 ? IMPORTANCE.normal : IMPORTANCE.low });
  }
  return lines;
}

function saysSomething(word: string): boolean {
  const isLongEnough = word.length > 2 || (word.length === 2 && /\P{ASCII}/u.test(word));
  return (
    isLongEnough && Buffer.byteLength(word) <= MAX_WORD_BYTES && !STOP_WORDS.has(word.toLowerCase())
  );
}
