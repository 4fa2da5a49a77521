import { existsSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import path from 'node:path';
import { HubError } from '@repohub/core';
import type { ModelSource, SearchSettings } from '@repohub/search';
import type { Overrides } from './choices.ts';
import type { Profile } from './profile.ts';

const MAX_DEFAULT_THREADS = 12;
const DEFAULT_EAGER_FILES = 20_000;
const MAX_DEFAULT_SERVER_BYTES = 4e9;
const DEFAULT_MODEL = 'minishlab/potion-code-16M-v2';
const DEFAULT_MODEL_REVISION = 'e9d2a44ca6a05ac6685f3b23709ea57eb7352d5b';
const HUGGING_FACE = 'https://huggingface.co';
const MODEL_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

export function resolveSearch(
  overrides: Overrides,
  { search = {}, language_servers: servers = {}, capabilities, remotes = {} }: Profile,
  stateDirectory: string,
): SearchSettings | undefined {
  if (capabilities?.search === false) return undefined;
  const embeddings = overrides.embeddings || search.embeddings || DEFAULT_MODEL;
  const remoteName = overrides.embeddingsModel || search.embeddings_model;
  return {
    indexDirectory: path.join(stateDirectory, 'index'),
    watcher: {
      backend: overrides.watcher ?? search.watcher ?? 'auto',
      maxWatches: search.max_watches ?? Number.MAX_SAFE_INTEGER,
    },
    threads: search.threads ?? Math.min(availableParallelism(), MAX_DEFAULT_THREADS),
    ripgrepPath: search.ripgrep_path,
    copiesText: search.copy_text ?? true,
    eagerFiles: search.eager_files ?? DEFAULT_EAGER_FILES,
    embeddings: modelSourceOf(embeddings, remoteName, stateDirectory),
    servers: {
      memoryBytes: servers.memory_mb
        ? servers.memory_mb * 1e6
        : Math.min(MAX_DEFAULT_SERVER_BYTES, totalmem() / 4),
      idleMs: (servers.idle_seconds ?? 600) * 1000,
      requestMs: (servers.request_seconds ?? 120) * 1000,
      declared: servers.servers ?? {},
    },
    remotes: Object.entries(remotes).map(([name, remote]) => ({
      name,
      url: remote.url.replace(/\/+$/, ''),
      groups: remote.groups ?? [],
      tokenFile: remote.token_file,
      tokenVariable: remote.token_env,
      user: remote.user,
    })),
  };
}

/** The files of one project that the operator has named. */
export interface SearchSources {
  /** Files of tags, from the project's top. */
  symbolIndexes: string[];
  /** Looked for in each folder on the way to a path. */
  ruleFiles: string[];
}

export function resolveSearchSources(
  overrides: Overrides,
  { search = {} }: Profile,
): SearchSources {
  return {
    symbolIndexes: overrides.symbolIndex ?? search.symbol_indexes ?? [],
    ruleFiles: withAgentsFile((overrides.ruleFile ?? search.rule_files ?? []).map(parseRuleFile)),
  };
}

export function withAgentsFile(ruleFiles: string[]): string[] {
  return [...new Set(['AGENTS.md', ...ruleFiles])];
}

export function parseRuleFile(given: string): string {
  if (given.split('/').every((name) => !/^\.{0,2}$/.test(name))) return given;
  throw new HubError(
    'invalid_argument',
    `The rule file ${JSON.stringify(given)} must be a name, such as CLAUDE.md, that any folder may have.`,
  );
}

function modelSourceOf(
  given: string,
  remoteName: string | undefined,
  stateDirectory: string,
): ModelSource | undefined {
  if (given.toLowerCase() === 'off') return undefined;
  if (/^https?:/i.test(given)) return serviceAt(given, remoteName);
  if (existsSync(given) || /^[./]/.test(given)) {
    const folder = path.resolve(given);
    return { kind: 'folder', name: path.basename(folder), folder };
  }
  if (!MODEL_NAME.test(given)) {
    const message = `embeddings must be off, a Hugging Face name such as ${DEFAULT_MODEL}, a folder or a URL, not "${given}".`;
    throw new HubError('invalid_argument', message);
  }
  const endpoint = checkedUrl(process.env.HF_ENDPOINT || HUGGING_FACE, 'HF_ENDPOINT').href.replace(
    /\/+$/,
    '',
  );
  return {
    kind: 'hub',
    name: given,
    revision: given === DEFAULT_MODEL ? DEFAULT_MODEL_REVISION : 'main',
    folder: path.join(stateDirectory, 'models', given),
    endpoint,
    token: process.env.HF_TOKEN?.trim() || undefined,
    isOffline: /^(?:1|on|true|yes)$/i.test(process.env.HF_HUB_OFFLINE ?? ''),
  };
}

function serviceAt(given: string, name: string | undefined): ModelSource {
  const url = checkedUrl(given, 'embeddings');
  if (!name) {
    throw new HubError(
      'invalid_argument',
      'An embeddings URL needs the name of its model: pass --embeddings-model.',
    );
  }
  url.pathname = url.pathname.replace(/(?:\/embeddings)?\/*$/, '/embeddings');
  return {
    kind: 'remote',
    name,
    url: url.href,
    key: process.env.REPOHUB_EMBEDDINGS_KEY || undefined,
  };
}

function checkedUrl(given: string, setting: string): URL {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new HubError(
    'invalid_argument',
    `${setting} must be an http or https URL, with no user or password in it.`,
  );
}
