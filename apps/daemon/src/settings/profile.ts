import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { HubError, messageOf } from '@repohub/core';
import { describeIssues, jsonSchemaOf, normalise } from '@repohub/core/schemas';
import * as z from 'zod';
import { accessKeys } from './access-profile.ts';
import { LOG_LEVELS, RESULT_MODES, TOOL_SURFACES, WATCHERS } from './choices.ts';
import { parseProfileYaml } from './profile-yaml.ts';

const MAX_PROFILE_BYTES = 1024 * 1024;

const count = z.int().min(1);
const seconds = z
  .number()
  .positive()
  .max(30 * 86_400);
const names = z.array(z.string().min(1)).max(64);

/** Paths in a profile start from its own folder, or from the home folder with `~`. */
export function profileSchema(folder: string) {
  const location = z
    .string()
    .min(1)
    .transform((given) => path.resolve(folder, given.replace(/^~(?=\/|$)/, homedir())));
  const roots = { catalog_roots: names, candidate_roots: names };
  return z
    .strictObject({
      listen: z.string(),
      ...accessKeys(location),
      state_dir: location,
      workspaces: z.array(location),
      auto_register: z.array(location),
      allowed_hosts: names,
      allowed_origins: names,
      result_content: z.enum(RESULT_MODES),
      tool_surface: z.enum(TOOL_SURFACES),
      log_level: z.enum(LOG_LEVELS),
      capabilities: z
        .strictObject({
          search: z.boolean(),
          records: z.boolean(),
          runner: z.boolean(),
          workplan: z.boolean(),
        })
        .partial(),
      limits: z
        .strictObject({
          body_bytes: count.min(1024).max(16 * 1024 * 1024),
          requests_per_minute: count,
          concurrent_requests: count,
          per_principal: count,
          auth_failures_per_minute: count,
          read_header_seconds: seconds.max(3600),
          read_seconds: seconds.max(3600),
          idle_seconds: seconds.max(86_400),
          sessions: count.max(100_000),
          session_idle_seconds: seconds,
          shutdown_seconds: seconds.max(3600),
        })
        .partial(),
      search: z
        .strictObject({
          watcher: z.enum(WATCHERS),
          max_watches: z.int().min(0),
          threads: count.max(64),
          ripgrep_path: location,
          eager_files: z.int().min(0),
          symbol_indexes: names,
          rule_files: names,
          embeddings: z
            .string()
            .min(1)
            .transform((given) => (/^[.~/]/.test(given) ? location.parse(given) : given)),
          embeddings_model: z.string().min(1),
        })
        .partial(),
      usage: z.strictObject({ save_seconds: seconds.max(3600) }).partial(),
      workplan: z.strictObject({ auto_start: z.boolean() }).partial(),
      runner: z
        .strictObject({
          ...roots,
          projects: z.array(
            z
              .strictObject({ trusted: z.boolean(), ...roots })
              .partial()
              .extend({ path: location }),
          ),
          cache: z.boolean(),
          max_concurrent: count.max(256),
          max_queued: z.int().min(0).max(10_000),
          plan_seconds: seconds.max(86_400),
          approval_wait_seconds: seconds.max(45),
          grace_seconds: seconds.max(600),
          keep_runs: z.int().min(0),
          keep_days: z.number().min(0).max(36_500),
        })
        .partial(),
    })
    .partial();
}

export type Profile = z.output<ReturnType<typeof profileSchema>>;

export function loadProfile(file: string): Profile {
  const schema = profileSchema(path.dirname(path.resolve(file)));
  const parsed = schema.safeParse(normalise(readYaml(file) ?? {}, jsonSchemaOf(schema)), {
    reportInput: true,
  });
  if (parsed.success) return parsed.data;
  throw new HubError(
    'invalid_argument',
    `Profile ${file}: ${describeIssues(parsed.error, schema, 'key')}`,
  );
}

function readYaml(file: string): unknown {
  try {
    const bytes = readFileSync(file);
    if (bytes.length > MAX_PROFILE_BYTES) throw new Error('it is larger than 1 MiB');
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return parseProfileYaml(text);
  } catch (error) {
    throw new HubError('invalid_argument', `Profile ${file} cannot be read: ${messageOf(error)}`);
  }
}
