import { readdirSync } from 'node:fs';
import {
  digestOf,
  HubError,
  ignoreHubError,
  isInside,
  type PagedResult,
  type Proof,
  plural,
  type Warning,
} from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { approvalStateOf } from '../approvals/run-requests.ts';
import { resolveCheck } from '../checks/resolve.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { RunnerContext } from '../context.ts';
import { judgeProof } from '../proof/judge-proof.ts';
import type { ProjectJob, RunnerProject } from '../settings.ts';
import type { CatalogInput } from '../tool-arguments.ts';
import { auditCatalog } from './audit.ts';
import { auditScripts } from './audit-scripts.ts';
import { type Issue, rootName } from './catalog.ts';
import { requireEntry } from './catalogs.ts';
import { type Entry, isRunnable, type Manifest, sourceRefOf } from './manifest.ts';
import { NO_CATALOG } from './missing-catalog.ts';
import type { CatalogItem, CatalogMode, CatalogReply } from './replies.ts';

const PROOF_TIME_MS = 2000;
const BYTES_PER_ITEM = 400;
const MAX_TOP_FOLDERS = 64;

const EMPTY_CATALOG: Warning = { code: 'catalog_empty', message: NO_CATALOG };

const WEIGHTS = { id: 100, summary: 30, aliases: 25, tags: 20, use_when: 10 } as const;
/** From this length on, a word also matches the start of a longer one. */
const MIN_PREFIX_LENGTH = 3;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/u;

type Metadata = CatalogReply['metadata'];

export async function queryCatalog(
  context: RunnerContext,
  job: ProjectJob<CatalogInput>,
): Promise<PagedResult<CatalogItem, Metadata>> {
  const { input, project } = job;
  const mode = input.mode ?? (input.id ? 'get' : input.query ? 'search' : 'list');
  const view = context.view(job);
  const issues = await issuesFor(context, view, mode);
  const items = await itemsFor(context, view, job, mode, issues);

  const warnings = mode === 'get' ? [] : unconfiguredRoots(project);
  const serious = issues.filter((issue) => issue.code !== 'unregistered_candidate');
  const isListing = mode === 'list' || mode === 'search';
  if (isListing && serious.length > 0) {
    const message = `Mode audit shows ${plural(serious.length, 'issue')} with the manifests, which can hide an entry.`;
    warnings.push({ code: 'catalog_issues_present', message });
  }
  if (isListing && (await view.catalog()).entries.size === 0) warnings.push(EMPTY_CATALOG);
  return {
    summary: {
      status: 'ok',
      counts: { matched: items.length, relation: 'exact' },
      scan: { state: mode === 'get' ? 'not_applicable' : 'complete' },
      warnings,
      metadata: { mode, project: project.alias },
    },
    length: items.length,
    bytes: items.length * BYTES_PER_ITEM,
    read: async (offset, count) => items.slice(offset, offset + count),
  };
}

/** Comparing scripts may search Git's history, which a listing should not wait for. */
async function issuesFor(
  { grants }: RunnerContext,
  view: WorktreeView,
  mode: CatalogMode,
): Promise<Issue[]> {
  if (mode === 'get') return [];
  const issues = await auditCatalog(view);
  if (mode === 'audit' || mode === 'status') issues.push(...(await auditScripts(grants, view)));
  return issues.sort((left, right) => left.file.localeCompare(right.file, 'en'));
}

async function itemsFor(
  context: RunnerContext,
  view: WorktreeView,
  job: ProjectJob<CatalogInput>,
  mode: CatalogMode,
  issues: Issue[],
): Promise<CatalogItem[]> {
  const { id, query } = job.input;
  const contents = await view.catalog();
  const entries = [...contents.entries.values()];
  switch (mode) {
    case 'list':
      return entries.map((entry) => ({ ...itemOf(context, job, entry), match_reason: 'list' }));
    case 'search':
      if (!query?.trim())
        throw new HubError('invalid_argument', 'query is required in mode search.');
      return rankEntries(entries, query).map((entry) => ({
        ...itemOf(context, job, entry),
        match_reason: entry.manifest.id === query.trim() ? 'exact_id' : 'lexical',
      }));
    case 'get': {
      if (!id) throw new HubError('invalid_argument', 'id is required in mode get.');
      const entry = requireEntry(contents, id);
      const proof = await proofByDefault(context, job, entry);
      return [{ ...itemOf(context, job, entry), manifest: entry.manifest, proof }];
    }
    case 'audit':
      return issues.map(issueItem);
    case 'status':
      return [statusItem(job.project, entries, issues)];
  }
}

function itemOf(
  context: RunnerContext,
  { project, caller }: ProjectJob<unknown>,
  entry: Entry,
): CatalogItem {
  const { manifest } = entry;
  const names = Object.entries(manifest.arguments).map(([name, declared]) =>
    declared.required && declared.default === undefined ? `${name}*` : name,
  );
  return {
    kind: 'catalog_item',
    id: manifest.id,
    revision: String(manifest.revision),
    summary: manifest.summary,
    execution_available: isRunnable(entry),
    ...(isRunnable(entry) ? approvalStateOf(context, { project, entry }, caller) : {}),
    arguments: names.length > 0 ? names : undefined,
    source_ref: sourceRefOf(entry),
  };
}

/** Left out for an entry that needs arguments, or whose inputs take long to read. */
async function proofByDefault(
  context: RunnerContext,
  { project, deadline }: ProjectJob<unknown>,
  entry: Entry,
): Promise<Proof | undefined> {
  const view = context.view({ project, deadline: Math.min(deadline, Date.now() + PROOF_TIME_MS) });
  return resolveCheck(view, { capabilityId: entry.manifest.id })
    .then((check) => judgeProof(context, view, check))
    .catch(ignoreHubError);
}

function issueItem({ code, file, line, message }: Issue): CatalogItem {
  return {
    kind: 'issue',
    execution_available: false,
    issue_code: code,
    source_ref: `source:mutable:${file}`,
    detail: { file, ...(line ? { line: String(line) } : {}), message },
  };
}

function statusItem(project: RunnerProject, entries: Entry[], issues: Issue[]): CatalogItem {
  const fingerprint = digestOf(entries.map(sourceRefOf), issues);
  const runnable = entries.filter(isRunnable).length;
  return {
    kind: 'status',
    execution_available: runnable > 0,
    summary: `${plural(entries.length, 'catalog item')}, ${runnable} runnable`,
    generation_id: `catalog_${digestOf(project.id, fingerprint).slice(-32)}`,
    source_fingerprint: fingerprint,
    issue_count: issues.length,
    detail: {
      catalog_roots: project.catalogRoots.map(rootName).join(', '),
      candidate_roots: project.candidateRoots.map(rootName).join(', '),
      approval: project.isTrusted
        ? 'the operator trusts this project'
        : 'a person approves each entry',
    },
  };
}

/** Catalogs in the usual places, which no root covers. */
function unconfiguredRoots({ root, catalogRoots }: RunnerProject): Warning[] {
  const nested = readdirSync(root, { withFileTypes: true })
    .filter((child) => child.isDirectory())
    .slice(0, MAX_TOP_FOLDERS)
    .filter(({ name }) => statIfPresent(`${root}/${name}/.git`))
    .map(({ name }) => `${name}/catalog`);
  return ['catalog', '.repoplane/catalog', ...nested]
    .filter((folder) => !catalogRoots.some((other) => other === '.' || isInside(other, folder)))
    .filter((folder) => statIfPresent(`${root}/${folder}`)?.isDirectory())
    .map((folder) => ({
      code: 'catalog_candidate_unconfigured',
      message: `${JSON.stringify(folder)} is not read. The operator can add it with --catalog-root.`,
      ref: folder,
    }));
}

/** The entries that match a word of the query: the exact id first, then by the fields that match. */
function rankEntries(entries: Iterable<Entry>, query: string): Entry[] {
  const terms = [...new Set(wordsOf(query))];
  const scoreOf = ({ manifest }: Entry): number =>
    manifest.id === query.trim() ? Number.MAX_SAFE_INTEGER : lexicalScore(manifest, terms);
  return [...entries]
    .map((entry) => ({ entry, score: scoreOf(entry) }))
    .filter(({ score }) => score > 0)
    .sort((left, right) => right.score - left.score)
    .map(({ entry }) => entry);
}

function lexicalScore(manifest: Manifest, terms: string[]): number {
  let score = 0;
  for (const [field, weight] of Object.entries(WEIGHTS)) {
    const words = wordsOf([manifest[field as keyof typeof WEIGHTS] ?? []].flat().join(' '));
    score += weight * terms.filter((term) => words.some((word) => matches(word, term))).length;
  }
  return score;
}

function matches(word: string, term: string): boolean {
  if (UNSPACED_SCRIPT.test(term)) return word.includes(term);
  const [shorter, longer] = word.length < term.length ? [word, term] : [term, word];
  return word === term || (shorter.length >= MIN_PREFIX_LENGTH && longer.startsWith(shorter));
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}
