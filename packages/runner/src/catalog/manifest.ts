/** A catalog entry's declaration. It is RepoPlane's, with `env`, `sandbox`, `test_runner`, `enum` and `pattern`. */

import { posix } from 'node:path';
import { pathField } from '@repohub/core';
import * as z from 'zod';
import { TEST_RUNNERS, type TestRunnerName } from '../test-runners/test-runners.ts';

const ID_SHAPE = /^[a-z0-9][a-z0-9._-]{0,127}$/;
const DEFAULT_TIMEOUT_SECONDS = 300;
export const MAX_VALUE_BYTES = 8192;
const MAX_ARGUMENTS = 64;

const id = z.string().refine((text) => ID_SHAPE.test(text), {
  message: 'must be lower-case letters, digits, dots, dashes and underscores, up to 128',
});
const text = z.string().max(4096);
const word = z
  .string()
  .max(32_768)
  .refine((value) => !value.includes('\0'), 'must not contain a NUL character');
const relativePath = pathField.refine(
  (path) => !/^([/\\]|[A-Za-z]:[/\\])/.test(path),
  'must not be absolute',
);
const texts = z.array(text).max(128).optional();
const globs = z.array(pathField.min(1).max(1024)).max(128).default([]);

const preflightSchema = z.strictObject({
  id,
  kind: z.enum(['executable', 'file', 'environment', 'git', 'platform']),
  ref: pathField.optional(),
  requirement: z.enum(['recommended', 'required', 'informational']).default('recommended'),
  argv: z.array(word).max(32).default([]),
});

const variable = word.refine(
  (entry) => /^[A-Za-z_]\w*(=|$)/.test(entry),
  'must be NAME or NAME=value',
);

const executionSchema = z.strictObject({
  kind: z.enum(['cli']),
  executable_ref: relativePath.refine((ref) => ref.trim() !== '', 'must not be empty'),
  cwd: relativePath.default('.'),
  argv_template: z.array(word).max(256).default([]),
  trusted_for_run: z.boolean().default(false),
  timeout_sec: z.int().min(0).max(86_400).default(DEFAULT_TIMEOUT_SECONDS),
  artifact_mode: z.enum(['metadata', 'capture']).default('metadata'),
  preflight: z.array(preflightSchema).max(64).default([]),
  env: z.array(variable).max(64).default([]),
  sandbox: z.boolean().default(false),
  test_runner: z.enum(Object.keys(TEST_RUNNERS) as TestRunnerName[]).optional(),
});

const argumentSchema = z.strictObject({
  type: z.enum(['string', 'project_path', 'host_ref', 'boolean', 'bool', 'integer']),
  required: z.boolean().default(false),
  // Its text as written; the argument's type then reads it like a caller's value.
  default: z.string().optional(),
  description: text.optional(),
  enum: z.array(z.string()).min(1).max(256).optional(),
  pattern: z.string().max(1024).optional(),
});

const cacheSchema = z.strictObject({
  contract_revision: z.int().min(1),
  output_contract: id,
  key_checks: z.array(id).min(1).max(64),
  qualification_checks: z.array(id).max(64).default([]),
  restore_policy: z.enum(['missing_or_matching', 'replace_isolated_root']),
  isolated_root: relativePath.optional(),
  assumptions: z.strictObject({
    inputs_complete: z.literal(true),
    outputs_complete: z.literal(true),
    external_state: z.enum(['none']),
    nondeterminism: z.enum(['none']),
    side_effects: z.enum(['declared_outputs_only']),
  }),
});

export const manifestSchema = z.strictObject({
  id,
  revision: z.int().min(1),
  summary: text.refine((summary) => summary.trim() !== '', 'must not be empty'),
  use_when: texts,
  tags: texts,
  aliases: texts,
  execution: executionSchema.optional(),
  arguments: z
    .record(z.string(), argumentSchema)
    .refine((all) => Object.keys(all).length <= MAX_ARGUMENTS, `must be at most ${MAX_ARGUMENTS}`)
    .default({}),
  inputs: globs,
  outputs: globs,
  checks: texts,
  docs: texts,
  cache_policy: z.enum(['disabled', 'observe', 'verified']).default('disabled'),
  cache: cacheSchema.optional(),
});

export type Manifest = z.output<typeof manifestSchema>;
export type Execution = z.output<typeof executionSchema>;
export type PreflightDeclaration = z.output<typeof preflightSchema>;
export type ArgumentDeclaration = z.output<typeof argumentSchema>;
export type CacheDeclaration = z.output<typeof cacheSchema>;

/** An entry that names its test runner takes these without declaring them. */
export const TEST_ARGUMENTS: Manifest['arguments'] = {
  target: { type: 'project_path', required: false, description: 'A file or folder of tests' },
  filter: { type: 'string', required: false, description: "Part of a test's name" },
};

export interface Entry {
  manifest: Manifest;
  /** A hash of the file's text. Approvals and receipts are bound to it. */
  declaration: string;
  /** The file's text, with one kind of line end. */
  text: string;
  /** From the project's top, or `private:` and the name within a private root. */
  file: string;
  /** It stands for a shared program, and its text has that program's commands. */
  isShared?: true;
}

export type RunnableEntry = Entry & { manifest: { execution: Execution } };

export function isRunnable(entry: Entry): entry is RunnableEntry {
  return entry.manifest.execution?.trusted_for_run === true;
}

export function sourceRefOf({ file, declaration }: Entry): string {
  return `source:${file}@${declaration}`;
}

export function timeoutOf(execution: Execution): number {
  return execution.timeout_sec || DEFAULT_TIMEOUT_SECONDS;
}

/** The folder that the command runs in, as declared. */
export function folderOf({ cwd }: Execution): string {
  return cwd === 'repository' || cwd === '' ? '.' : cwd.replaceAll('\\', '/');
}

/** The folder that a cache hit replaces whole, if there is one. */
export function isolatedRootOf({ cache }: Manifest): string | undefined {
  if (cache?.restore_policy !== 'replace_isolated_root') return undefined;
  return posix.normalize(cache.isolated_root?.replaceAll('\\', '/') ?? '').replace(/\/$/, '');
}
