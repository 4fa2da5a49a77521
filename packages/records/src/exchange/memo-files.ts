/** Memos in a sync: one file for each head, with the text that it cites. Earlier revisions stay at home. */
import { HubError, type Project, plural } from '@repohub/core';
import {
  authorField,
  parseSyncFile,
  refusal,
  refuseFuture,
  SYNC_FORMAT,
} from '@repohub/core/archive';
import { COMMIT_SHAPE } from '@repohub/core/git';
import type { Arrival, Exchange, Offer, SyncPart } from '@repohub/core/sync';
import * as z from 'zod';
import { type Anchor, hashOf, IMPORTED, MAX_CITED_BYTES } from '../anchors/anchor.ts';
import { linesOf } from '../anchors/source-file.ts';
import { anchorSchema, storedTime, versionField, versionsField } from '../archive/stored-fields.ts';
import { checkBudgets, parseTopicKey } from '../input-rules.ts';
import { checkedMemoPayload, schemaVersionOf } from '../memos/memo-payload.ts';
import { RecordStore } from '../store/record-store.ts';
import { readRecords } from '../store/selections.ts';
import { headlineOf } from '../views/view-record.ts';
import { arrivalOf } from './arrival.ts';
import {
  type Head,
  headsIn,
  historyOf,
  isPrivate,
  mergeHead,
  travels,
  versionOf,
} from './merge.ts';

/** The start keeps an arrival from taking the id of a receipt. */
const memoId = z.string().regex(/^memo_[\w-]{1,123}$/);
const text = z.string().optional();
const hostList = z.array(z.string()).max(64).nullish();

/** Unknown keys are dropped, so that none can pass for a line of the hub's own. */
const payloadSchema = z.object({
  memo_kind: z.string().regex(/^[a-z_]{1,32}$/),
  scope: text,
  configuration: text,
  content: text,
  invalidation_condition: text,
  topic_key: text,
  title: text,
  summary: text,
  temporal_kind: text,
  as_of: text,
  host: z
    .object({
      alias: z.string(),
      role: z.string(),
      os: z.string(),
      tier: z.string(),
      services: hostList,
      paths: hostList,
      confirmed_at: z.string(),
    })
    .optional(),
});

const fileSchema = z.object({
  format: z.literal(SYNC_FORMAT),
  id: memoId,
  version: versionField,
  replaces: versionsField,
  author: authorField,
  firstAuthor: authorField.optional(),
  createdAt: storedTime,
  updatedAt: storedTime,
  validity: z.enum(['current', 'superseded']),
  supersedes: memoId.nullable(),
  payload: payloadSchema,
  evidenceRefs: z.array(z.string()).max(128),
  anchors: z.array(anchorSchema).max(32),
  /** A text has one character for each byte. */
  cited: z
    .array(
      z
        .string()
        .max(MAX_CITED_BYTES)
        .regex(/^[^\u0100-\uffff]*$/),
    )
    .max(32),
});
type MemoFile = z.output<typeof fileSchema>;

export const memosPart: SyncPart = {
  prefix: 'memo_',
  open: ({ database, project }) => new MemoExchange(new RecordStore(database), project),
};

class MemoExchange implements Exchange {
  /** The remote's sound files. */
  private readonly present = new Set<string>();

  constructor(
    private readonly store: RecordStore,
    private readonly project: Project,
  ) {}

  take(name: string, content: unknown): Arrival | undefined {
    const { store, project } = this;
    const file = parsed(content);
    const { format: _, version, replaces, author, firstAuthor, cited, ...revision } = file;
    if (name !== nameOf(file.id, version)) throw refusal('Its name does not fit its content.');
    refuseFuture(file.updatedAt);
    this.present.add(name);
    const local = store.find(project, file.id);
    if (local && isPrivate(local)) return undefined;

    const merged = mergeHead(store, project, {
      ...revision,
      kind: 'memo',
      schemaVersion: schemaVersionOf(file.payload),
      source: 'imported',
      writerClass: 'intention',
      revision: 1,
      evidenceRefs: file.evidenceRefs.filter(travels),
      anchors: file.anchors.map(withoutMachine),
      lineage: { version, replaces, author, firstAuthor },
    });
    if (!merged) return undefined;
    for (const each of cited) store.citedTexts.add(each);
    return arrivalOf(store, project, merged, author);
  }

  *offers(author: string): Iterable<Offer> {
    for (const memo of readRecords(this.store, this.project, { kind: 'memo' }, -1)) {
      const isThere = !memo.lineage?.rivals && this.present.has(nameOf(memo.id, versionOf(memo)));
      if (isThere || isPrivate(memo)) continue;
      for (const head of headsIn(historyOf(this.store, memo))) {
        const offer = this.offerOf(head, author);
        if (offer) yield offer;
      }
    }
  }

  private offerOf(head: Head, self: string): Offer | undefined {
    const { id, createdAt, updatedAt, validity, supersedes, payload, anchors } = head;
    const { version, replaces, author = self, firstAuthor = author, isEditedHere } = head.lineage;
    const sender = isEditedHere ? self : author;
    const file = nameOf(id, version);
    const replaced = replaces
      .map((each) => nameOf(id, each))
      .filter((name) => this.present.has(name));
    if (this.present.has(file) || isPrivate(head)) return undefined;

    const hashes = new Set(anchors.flatMap(({ textHash }) => textHash ?? []));
    const cited = [...hashes].flatMap((hash) => this.store.citedTexts.read(hash) ?? []);
    const lineCount = cited.reduce((sum, each) => sum + linesOf(each).length, 0);
    const details = [
      validity !== 'superseded' && replaced.length > 0 && 'changed',
      validity === 'superseded' && 'retired',
      lineCount > 0 && `with ${plural(lineCount, 'line')} of cited code`,
    ];
    const content = {
      format: SYNC_FORMAT,
      id,
      version,
      replaces,
      author: sender,
      firstAuthor: firstAuthor === sender ? undefined : firstAuthor,
      createdAt,
      updatedAt,
      validity,
      supersedes,
      payload,
      evidenceRefs: head.evidenceRefs.filter(travels),
      anchors: anchors.map(withoutMachine),
      cited,
    };
    const offer = {
      id,
      title: headlineOf(head),
      detail: details.filter(Boolean).join(', '),
      file,
      replaces: replaced,
      citedPaths: anchors.map(({ path }) => path),
    };
    try {
      return { ...offer, content: parsed(content) };
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      return { ...offer, content, problem: error.message };
    }
  }
}

function nameOf(id: string, version: string): string {
  return `${id}.${version}.json`;
}

/** It must be what `memo_write` would have saved. */
function parsed(content: unknown): MemoFile {
  const file = parseSyncFile(fileSchema, content);
  const { payload, anchors, cited } = file;
  if (payload.topic_key) payload.topic_key = parseTopicKey(payload.topic_key);
  checkedMemoPayload(payload);
  checkBudgets(file);
  const hashes = new Set(cited.map(hashOf));
  if (anchors.some(({ textHash }) => textHash !== undefined && !hashes.has(textHash)))
    throw refusal('It lacks a text that it cites.');
  return file;
}

function withoutMachine({ origin, ...anchor }: Anchor): Anchor {
  const commit = COMMIT_SHAPE.test(origin.commit ?? '') ? origin.commit : undefined;
  // The name stands in the hub's own sentences, and a real one has no spaces.
  const branch = /^[^\s\p{C}]+$/u.test(origin.branch ?? '') ? origin.branch : undefined;
  return { ...anchor, origin: { ...origin, commit, branch, worktree: IMPORTED, inode: '' } };
}
