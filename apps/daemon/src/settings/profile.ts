import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import path from 'node:path';
import { expandHome, HubError, messageOf, unlessRefused } from '@repohub/core';
import { isLoopback } from '@repohub/core/hub';
import { describeIssues, jsonSchemaOf, normalise } from '@repohub/core/schemas';
import { KNOWN_SERVER_NAMES } from '@repohub/search/known-servers';
import * as z from 'zod';
import { checkName } from '../state/names.ts';
import { LOG_LEVELS, RESULT_MODES, TOOL_SURFACES, WATCHERS } from './choices.ts';
import { parseProfileYaml } from './profile-yaml.ts';

const MAX_PROFILE_BYTES = 1024 * 1024;
/** A remote's name starts its paths, so it cannot be a word that starts a ref. */
const REMOTE_NAME = /^(?!(?:all|git|remote|source)$)[A-Za-z][\w-]{0,63}$/;

const count = z.int().min(1);
const seconds = z
  .number()
  .positive()
  .max(30 * 86_400);
const text = z.string().min(1);
const names = z.array(text).max(64);

/** Tokens and keys travel over these URLs, so only loopback may use plain HTTP. */
const safeUrl = text.refine(isSafeUrl, 'must be an https URL, or an http one on loopback');

const addressRange = text.refine((given) => {
  const [address = '', bits = '0', extra] = given.split('/');
  const most = isIP(address) === 4 ? 32 : 128;
  return isIP(address) !== 0 && /^\d+$/.test(bits) && Number(bits) <= most && extra === undefined;
}, 'must be an IP address, or a range such as 10.0.0.0/8');

/** Paths in a profile start from its own folder, or from the home folder with `~`. */
export function profileSchema(folder: string) {
  const location = text.transform((given) => path.resolve(folder, expandHome(given)));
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
          copy_text: z.boolean(),
          eager_files: z.int().min(0),
          symbol_indexes: names,
          rule_files: names,
          embeddings: text.transform((given) =>
            /^[.~/]/.test(given) ? location.parse(given) : given,
          ),
          embeddings_model: text,
        })
        .partial(),
      language_servers: z
        .strictObject({
          memory_mb: count,
          idle_seconds: seconds.max(86_400),
          request_seconds: seconds.max(3600),
          servers: declaredServers(location),
        })
        .partial(),
      remotes: declaredRemotes(location),
      usage: z.strictObject({ save_seconds: seconds.max(3600) }).partial(),
      workplan: z.strictObject({ auto_start: z.boolean(), claim_seconds: seconds }).partial(),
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
          refusal_seconds: seconds,
          grace_seconds: seconds.max(600),
          keep_runs: z.int().min(0),
          keep_days: z.number().min(0).max(36_500),
        })
        .partial(),
    })
    .partial();
}

function declaredServers(location: z.ZodType<string, string>) {
  const options = z.record(z.string(), z.unknown());
  const server = z
    .strictObject({
      enabled: z.boolean(),
      command: names
        .min(1)
        .transform(([program = '', ...args]) => [
          program.startsWith('~') ? location.parse(program) : program,
          ...args,
        ]),
      extensions: z
        .array(text.transform((given) => given.toLowerCase().replace(/^\*?\./, '')))
        .min(1)
        .max(64),
      language_id: text,
      initialization_options: options,
      settings: options,
    })
    .partial();
  return z
    .record(z.string().regex(/^[a-z][a-z0-9_-]{0,63}$/), server)
    .superRefine((servers, context) => {
      for (const [name, { command, extensions }] of Object.entries(servers)) {
        if (KNOWN_SERVER_NAMES.includes(name) || (command && extensions)) continue;
        const message = `needs command and extensions, since the hub knows only ${KNOWN_SERVER_NAMES.join(', ')}`;
        context.addIssue({ code: 'custom', path: [name], message });
      }
    });
}

function declaredRemotes(location: z.ZodType<string, string>) {
  const remote = z
    .strictObject({
      groups: z.array(text.refine(isGroupName, 'cannot be the name of a group')).max(64),
      token_file: location,
      token_env: text,
      user: text,
    })
    .partial()
    .extend({
      url: text.refine(isPlainUrl, 'must be an http or https URL, with no user, password or query'),
    });
  return z.record(z.string(), remote).superRefine((remotes, context) => {
    for (const [name, { url, token_file, token_env, user }] of Object.entries(remotes)) {
      const hasToken = Boolean(token_file || token_env);
      const problems = [
        !REMOTE_NAME.test(name) &&
          'needs another name: a letter, then letters, digits, "_" and "-", and none of all, git, remote and source',
        token_file && token_env && 'takes token_file or token_env, not both',
        user && !hasToken && 'needs the password of user, in token_file or token_env',
        hasToken && !isSafeUrl(url) && 'has a token, so its url must be https, or http on loopback',
      ];
      for (const message of problems)
        if (message) context.addIssue({ code: 'custom', path: [name], message });
    }
  });
}

function isGroupName(given: string): boolean {
  return given !== 'all' && unlessRefused(() => checkName(given, 'group')) !== undefined;
}

function isPlainUrl(given: string): boolean {
  if (!URL.canParse(given)) return false;
  const { protocol, username, password, search, hash } = new URL(given);
  return /^https?:$/.test(protocol) && !username && !password && !search && !hash;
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
    return parseProfileYaml(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    throw new HubError('invalid_argument', `Profile ${file} cannot be read: ${messageOf(error)}`);
  }
}

export function isSafeUrl(given: string): boolean {
  if (!URL.canParse(given)) return false;
  const { protocol, hostname, username } = new URL(given);
  return (
    username === '' && (protocol === 'https:' || (protocol === 'http:' && isLoopback(hostname)))
  );
}

/**
 * The keys for who may reach the hub. Those that RepoPlane's HTTP profile has keep their names.
 * `location` reads a path that starts at the profile's folder.
 */
function accessKeys(location: z.ZodType<string, string>) {
  const client = {
    client_id: text,
    client_id_env: text,
    client_secret_env: text,
    client_secret_file: location,
  };
  const person = z
    .strictObject({ subject: text, email: text, group: text, projects: names.min(1) })
    .partial()
    .extend({ scopes: names.min(1) })
    .refine(
      ({ subject, email, group }) => [subject, email, group].filter(Boolean).length === 1,
      'needs exactly one of subject, email and group',
    );
  return {
    endpoint: z.string().regex(/^(\/[\w.~-]+)+$/, 'must be a path, such as /mcp'),
    resource_uri: safeUrl,
    local_port: z.int().min(0).max(65_535),
    tls: z.strictObject({ cert_file: location, key_file: location }),
    trusted_proxies: z.array(addressRange).max(64),
    auth: z
      .strictObject({
        token_file: location,
        scopes: names,
        authorization_servers: z.array(safeUrl).min(1).max(16),
        introspection_url: safeUrl,
        ...client,
        audience: text,
        cache_seconds: z.number().min(0).max(300),
        subjects: z
          .array(
            z.strictObject({
              subject: text,
              projects: names.min(1).optional(),
              scopes: names.optional(),
            }),
          )
          .max(1000),
      })
      .partial()
      .extend({ mode: z.enum(['local_token', 'oauth', 'oauth_introspection']) }),
    audit: z
      .strictObject({ retention_days: z.int().min(1).max(36_500), required: z.boolean() })
      .partial(),
    path_map: z
      .array(
        z.strictObject({
          from: z.string().startsWith('/'),
          to: location,
          callers: names.optional(),
        }),
      )
      .max(256),
    dashboard: z
      .strictObject({
        enabled: z.boolean(),
        session_hours: z.number().positive().max(720),
        oidc: z
          .strictObject({ ...client, scopes: names, groups_claim: text })
          .partial()
          .extend({ issuer: safeUrl }),
        people: z.array(person).max(1000),
      })
      .partial(),
  };
}
