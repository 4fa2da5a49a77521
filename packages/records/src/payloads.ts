/**
 * What each kind of record holds. A restored payload can hold anything, so no schema here fails: a
 * field that is absent or of another type reads as empty. The stored payload itself is not changed.
 */
import * as z from 'zod';

const text = z.string().default('').catch('');
const texts = z
  .array(z.string().optional().catch(undefined))
  .transform((list) => list.filter((entry) => entry !== undefined))
  .default([])
  .catch([]);
const flag = z.boolean().nullish().catch(undefined);

/** A field that is written with a type, but read back only to be shown or compared. */
function unchecked<Written = unknown>(): z.ZodOptional<z.ZodType<unknown, Written>> {
  return z.custom<Written>().optional();
}

const host = z
  .object({
    alias: text,
    role: text,
    os: text,
    tier: text,
    services: unchecked<string[] | null>(),
    paths: unchecked<string[] | null>(),
    confirmed_at: text,
  })
  .optional()
  .catch(undefined);

const memo = z.object({
  memo_kind: text,
  scope: text,
  configuration: text,
  content: text,
  invalidation_condition: text,
  topic_key: text,
  title: text,
  summary: text,
  temporal_kind: text,
  as_of: text,
  host,
  private: flag,
});

const checkpoint = z.object({
  goal: text,
  baseline_commit: text,
  dirty: flag,
  next_action: text,
  change_summary: text,
  remaining_checks: texts,
  risks: texts,
  background_refs: texts,
  run_refs: texts,
});

/** An imported report. */
const verification = z.object({
  check_id: text,
  outcome: text,
  operation: text,
  status: text,
  counts: unchecked<Record<string, number>>(),
  checks: unchecked<{ id: string; status: string }[]>(),
  checks_omitted: unchecked<number>(),
  truncated: unchecked<boolean>(),
  subject: z.object({ git_commit: text, dirty: flag }).optional().catch(undefined),
  configuration: text,
  capability: text,
  required: unchecked<boolean>(),
  applies_to: texts,
  checklist_path: text,
  checklist_revision: unchecked<number>(),
  checklist_hash: text,
  source_path: text,
  report_hash: text,
  parser_revision: text,
  raw_storage: text,
  applies_to_hash: unchecked<string>(),
  covers_untracked: unchecked<boolean>(),
  import_note: text,
});

/** The runner owns the last three kinds, so they name only the fields that are used here. */
const SCHEMAS = {
  memo,
  checkpoint,
  verification,
  environment: z.object({
    capability_id: text,
    configuration: text,
    ready: unchecked(),
    observed_at: text,
  }),
  run: z.object({
    capability_id: text,
    configuration: text,
    state: text,
    started_at: unchecked(),
    finished_at: unchecked(),
  }),
  artifact: z.object({ path: text, storage: text, size: unchecked(), content_hash: text }),
};

/** The fields by which a record is named, filtered and ranked, whatever its kind. */
const labels = z.object({
  ...memo.omit({ invalidation_condition: true, private: true }).shape,
  ...checkpoint.pick({ goal: true, next_action: true }).shape,
  ...verification.pick({ check_id: true, outcome: true }).shape,
  ...SCHEMAS.run.pick({ capability_id: true, state: true }).shape,
  ...SCHEMAS.artifact.pick({ path: true }).shape,
});

export type RecordKind = keyof typeof SCHEMAS;
/** A payload as the hub writes it. */
export type Payload<Kind extends RecordKind> = z.input<(typeof SCHEMAS)[Kind]>;
/** A payload as the hub reads it. */
export type Fields<Kind extends RecordKind> = z.output<(typeof SCHEMAS)[Kind]>;
export type Labels = z.output<typeof labels>;

export function fieldsOf<Kind extends RecordKind>(kind: Kind, payload: object): Fields<Kind> {
  return SCHEMAS[kind].parse(payload) as Fields<Kind>;
}

export function labelsOf(payload: object): Labels {
  return labels.parse(payload);
}
