import path from 'node:path';
import {
  type BriefingHints,
  type BriefingLine,
  type BriefingSection,
  foldersUpFrom,
  IMPORTANCE,
  isOffLimits,
  type Owners,
  plural,
  preview,
  printable,
  type WrittenFiles,
} from '@repohub/core';
import { linkStatIfPresent } from '@repohub/core/files';
import { LRUCache } from 'lru-cache';
import type { StoredRecord } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import type { RecordStore } from '../store/record-store.ts';
import { readRecords } from '../store/selections.ts';

const FILES_PER_LINE = 5;
const MAX_FILE_LINES = 6;

/** Only Git knows what was deleted before the hub started. Its answer holds until the listing changes. */
const deletions = new LRUCache<string, string[]>({ max: 64 });

export function lastCheckpoint(
  store: RecordStore,
  project: Owners,
): StoredRecord<'checkpoint'> | undefined {
  const [last] = readRecords(store, project, { kind: 'checkpoint', validity: 'current' }, 1);
  return last;
}

/** What has happened since a checkpoint. */
export interface CheckpointNews extends Pick<BriefingHints, 'endedPlans'> {
  written: WrittenFiles | undefined;
}

export async function briefCheckpoint(
  call: RecordCall,
  { written, endedPlans = [] }: CheckpointNews,
): Promise<BriefingSection[]> {
  const checkpoint = lastCheckpoint(call.store, call.project);
  if (!checkpoint) return [];
  const { id, fields, updatedAt } = checkpoint;
  const line = (label: string, text: string, importance: number): BriefingLine[] =>
    text.trim() ? [{ text: `${label}: ${preview(text, 400)}`, importance }] : [];
  const ended = endedPlans.find(({ from, to }) => from <= updatedAt && updatedAt < to);
  const overtaken =
    ended &&
    `It was written during ${ended.planID}, which has since ended. Its next steps are left out.`;
  const lines = [
    ...line(`${id} of ${updatedAt}`, fields.goal, IMPORTANCE.high),
    ...(overtaken
      ? [{ text: overtaken, importance: IMPORTANCE.high }]
      : line('Next', fields.next_action, IMPORTANCE.high)),
    ...line('Done', fields.change_summary, IMPORTANCE.normal),
    ...line('Still to check', ended ? '' : fields.remaining_checks.join('; '), IMPORTANCE.normal),
    ...line('Risks', fields.risks.join('; '), IMPORTANCE.low),
  ];
  const changes = await changesSince(call, checkpoint, written);
  const visible = changes?.filter((change) => !isOffLimits(call.project, change));
  return [{ name: 'checkpoint', lines }, sectionOf(visible)];
}

async function changesSince(
  call: RecordCall,
  checkpoint: StoredRecord<'checkpoint'>,
  written: WrittenFiles | undefined,
): Promise<string[] | undefined> {
  const time = Date.parse(checkpoint.updatedAt);
  const fileOf = (given: string): string => path.join(call.project.root, given);
  if (written?.removed) {
    // A removal is noticed a moment after it is made.
    const removed = written.removed.filter((given) => lastChangeAround(fileOf(given)) > time);
    return [...written.paths, ...removed.map((given) => `${given} (deleted)`)];
  }

  const key = written && `${checkpoint.key} ${checkpoint.revision} ${written.listingMark}`;
  const known = key ? deletions.get(key) : undefined;
  if (written && known) return [...written.paths, ...known];

  const differences = await call.checkout.differencesFrom(checkpoint.fields.baseline_commit);
  const paths = [...new Set(differences?.map((difference) => difference.path))].sort();
  // What already differed from the commit when the checkpoint was written is left out.
  const recent = paths.filter((given) => lastChangeAround(fileOf(given)) > time);
  const deleted = recent
    .filter((given) => !linkStatIfPresent(fileOf(given)))
    .map((given) => `${given} (deleted, perhaps earlier)`);
  if (key) deletions.set(key, deleted);
  if (written) return [...written.paths, ...deleted];
  return differences && [...recent.filter((given) => linkStatIfPresent(fileOf(given))), ...deleted];
}

/** When the file last changed or, if it is gone, when its nearest folder did. */
function lastChangeAround(file: string): number {
  for (const candidate of foldersUpFrom(file)) {
    const stats = linkStatIfPresent(candidate);
    if (stats) return stats.ctimeMs;
  }
  return 0;
}

function sectionOf(paths: string[] | undefined): BriefingSection {
  const name = 'changes';
  const only = (text: string): BriefingSection => ({
    name,
    lines: [{ text, importance: IMPORTANCE.normal }],
  });
  if (!paths) return only('What has changed since the checkpoint is not known.');
  if (paths.length === 0) return only('No file has changed since the checkpoint.');

  const lines: BriefingLine[] = [];
  for (let at = 0; at < paths.length && lines.length < MAX_FILE_LINES; at += FILES_PER_LINE) {
    const names = paths
      .slice(at, at + FILES_PER_LINE)
      .map((file) => preview(printable(file), 200))
      .join(', ');
    const text =
      at === 0 ? `${plural(paths.length, 'file')} written since the checkpoint: ${names}` : names;
    lines.push({ text, importance: at === 0 ? IMPORTANCE.high : IMPORTANCE.low });
  }
  return { name, lines, omitted: Math.ceil(paths.length / FILES_PER_LINE) - lines.length };
}
