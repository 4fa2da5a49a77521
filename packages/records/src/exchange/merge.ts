/**
 * The one merge of records, for a sync and for an archive. A record's heads are the revisions that
 * no other replaces. They depend only on what has arrived, so all hubs agree, in any order.
 */
import { isDeepStrictEqual } from 'node:util';
import { type Owners, sha256Hex } from '@repohub/core';
import { refusal } from '@repohub/core/archive';
import {
  type Lineage,
  type RecordData,
  type Revision,
  type StoredRecord,
  VERSION_LENGTH,
} from '../record.ts';
import type { RecordStore } from '../store/record-store.ts';

const MAX_HEADS = 16;

/** A revision that says all that it replaces, and so needs none of them beside it. */
export type Head = RecordData & { lineage: Lineage & { replaces: string[] } };

/** Revisions of 0.1.0 have no lineage. Every copy of one has the same number and time. */
export function versionOf({ id, revision, updatedAt, lineage }: RecordData): string {
  return lineage?.version ?? sha256Hex(`${id} ${revision} ${updatedAt}`).slice(0, VERSION_LENGTH);
}

export function historyOf(store: RecordStore, latest: StoredRecord): StoredRecord[] {
  const earlier = Array.from({ length: latest.revision - 1 }, (_, at) =>
    store.read(latest.key, at + 1),
  );
  return [...earlier, latest];
}

/** The latest revision, and then its rivals. `history` has every revision, in order. */
export function headsIn(history: RecordData[]): Head[] {
  const latest = history.at(-1) as RecordData;
  const rivals = (latest.lineage?.rivals ?? []).flatMap((revision) => history[revision - 1] ?? []);
  return [latest, ...rivals].map((head) => {
    const version = versionOf(head);
    const first = history.findIndex((each) => versionOf(each) === version);
    const replaces = head.lineage?.replaces ?? [...versionsIn(history.slice(0, first))];
    return { ...head, lineage: { ...head.lineage, version, replaces, rivals: undefined } };
  });
}

/** Undefined if the record has that revision already, or a later one. No revision is lost or changed. */
export function mergeHead(
  store: RecordStore,
  project: Owners,
  head: Head,
): StoredRecord | undefined {
  const local = store.find(project, head.id);
  if (!local) return store.insert(project, { ...head, revision: 1 });
  if (local.kind !== head.kind) throw refusal(`${head.id} is a ${local.kind} here.`);
  if (versionOf(local) === head.lineage.version) return undefined;
  const history = historyOf(store, local);
  if (versionsIn(history).has(head.lineage.version)) return undefined;

  const replaced = new Set(head.lineage.replaces);
  const others = headsIn(history).filter(({ lineage }) => !replaced.has(lineage.version));
  if (others.length >= MAX_HEADS)
    throw refusal(`${head.id} has ${MAX_HEADS} conflicting revisions already. Settle those first.`);
  const arrived = { ...head, revision: local.revision + 1 };
  const [shown = arrived, ...rivals] = [arrived, ...others].sort(byPrecedence);

  // Reads give the latest revision, so a head that wins over the new one is added again after it.
  const previous = shown === arrived ? local : store.revise(local, contentOf(arrived));
  const numbers = rivals.length > 0 ? rivals.map(({ revision }) => revision) : undefined;
  return store.revise(previous, {
    ...contentOf(shown),
    lineage: { ...shown.lineage, rivals: numbers },
  });
}

/** The revisions that were written beside the latest, and say something else. */
export function conflictsOf(store: RecordStore, record: StoredRecord): number[] {
  const { key, revision, latestRevision, validity, lineage } = record;
  if (revision < latestRevision || validity === 'superseded') return [];
  return (lineage?.rivals ?? []).filter(
    (rival) => !isDeepStrictEqual(substanceOf(store.read(key, rival)), substanceOf(record)),
  );
}

export function conflictNotice({ id, revision }: RecordData, conflicts: number[]): string {
  return (
    `${id} was changed in two places at once. Revision ${revision} is shown, and ${conflicts.join(', ')} kept beside it. ` +
    `Read that with project_records ${JSON.stringify({ id, revision: conflicts[0] })}. The next update settles it.`
  );
}

export function isPrivate({ payload }: RecordData): boolean {
  return 'private' in payload && payload.private === true;
}

function versionsIn(history: RecordData[]): Set<string> {
  return new Set(history.flatMap((each) => [versionOf(each), ...(each.lineage?.replaces ?? [])]));
}

/** A conflict must not publish a memo or hide one. Otherwise the later revision is shown. */
function byPrecedence(left: Head, right: Head): number {
  const rank = (head: Head): string =>
    [
      Number(head.validity !== 'superseded'),
      Number(isPrivate(head)),
      head.updatedAt,
      head.lineage.version,
    ].join();
  return rank(left) < rank(right) ? 1 : -1;
}

export function contentOf(revision: Revision): Omit<Revision, 'revision'> {
  const { updatedAt, validity, supersedes, payload, evidenceRefs, anchors, lineage } = revision;
  return { updatedAt, validity, supersedes, payload, evidenceRefs, anchors, lineage };
}

/** Two people who reconfirm a memo on the same code do not disagree. */
function substanceOf({ validity, payload, evidenceRefs, anchors }: RecordData): unknown {
  const cited = anchors.map(({ path, textHash, fileHash }) => [path, textHash ?? fileHash]);
  return { validity, payload, cited, refs: evidenceRefs.filter(travels) };
}

const LOCAL_REF =
  /^(?:record:)?(?:run|artifact|environment|verification|checkpoint)_|^(?:source:\w+:)?(?:file:|[/~]|[a-z]:\\)/i;

/** A ref to a receipt or to a place on one machine means nothing on another, or the wrong thing. */
export function travels(ref: string): boolean {
  return !LOCAL_REF.test(ref.trim());
}
