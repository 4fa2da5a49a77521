import {
  aboutProject,
  defineTool,
  type Group,
  hasCode,
  type Project,
  plural,
  printable,
  renderWarnings,
  type Target,
  type Tool,
  type ToolCall,
  targetFields,
  type Warning,
} from '@repohub/core';
import * as z from 'zod';
import type { CodeStatus, LayerState } from '../code/index/code-indexer.ts';
import type { RemoteExtent } from '../remotes/remote-thread.ts';
import type { ServerStatus } from '../servers/server-pool.ts';
import type { IndexStatus } from '../service/open-indexes.ts';
import { describeIndex, type SearchService } from '../service/search-service.ts';
import type { RipgrepStatus } from '../text/scan/ripgrep.ts';
import { describeExtent } from './common/remote-extent.ts';

const NO_INDEX = { state: 'error', files: 0, indexedFiles: 0, blocks: 0 } as const;
const REMOTE_TIME_MS = 2000;

type Layer = 'text' | 'symbols' | 'ranking' | 'vectors';

interface Progress {
  done: number;
  total: number;
}

/** What both kinds of report say about a project. Names that codesearch has are kept. */
interface ProjectReport {
  alias: string;
  project_path: string;
  /** The state of the text layer, which is all that most tools need. */
  status: 'building' | 'ready' | 'error';
  status_message: string;
  error_message?: string;
  total_files: number;
  total_chunks: number;
  layers: Record<Layer, LayerState>;
  /** Counts files, except that `model` counts the bytes of a download. */
  progress: Record<Layer, Progress> & { model?: Progress };
  /** The embedding model. */
  model?: string;
  dimensions?: number;
  groups: string[];
}

export interface IndexReport extends ProjectReport {
  indexed: boolean;
  encoding: string;
  index: { bytes: number; segments: number; code_bytes: number; unranked_files: number };
  watcher: { backend: string; folders: number; unwatched: number; is_sweeping: boolean };
  /** Its version, or null if it cannot run. */
  ripgrep: string | null;
  /** Those that run, or have failed. */
  language_servers?: ServerStatus[];
  /** Only their names, since a project's status waits for no server. */
  remote_names?: string[];
  warnings: Warning[];
}

type RemoteReport = { name: string; status_message: string } & (
  | ({ status: 'ready' } & RemoteExtent)
  | { status: 'error' }
);

export interface ProjectsReport {
  repos: ProjectReport[];
  groups: Record<string, string[]>;
  serve_active: true;
  remotes?: RemoteReport[];
  warnings: Warning[];
}

export type StatusReply = IndexReport | ProjectsReport;

function renderStatus(reply: StatusReply): string {
  const lines = 'repos' in reply ? renderProjects(reply) : renderIndex(reply);
  return [...lines, ...renderWarnings(reply.warnings)].join('\n');
}

function renderProject(report: ProjectReport): string {
  return `${report.alias} (${printable(report.project_path)}): ${report.status_message}`;
}

function renderLayer({ layers, progress }: ProjectReport, layer: Layer): string {
  const { done, total } = progress[layer];
  return `${layer} ${layers[layer]}${layers[layer] === 'building' && total > 0 ? ` (${done} of ${total})` : ''}`;
}

function renderModel({
  model,
  dimensions,
  progress: { model: fetching },
}: ProjectReport): string[] {
  if (fetching)
    return [`fetching ${model}: ${megabytes(fetching.done)} of ${megabytes(fetching.total)}`];
  return dimensions ? [`embeddings: ${model}, ${dimensions} dimensions`] : [];
}

function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

function renderServer({ name, state, memory_bytes, problem }: ServerStatus): string {
  const facts = [state, memory_bytes && megabytes(memory_bytes), problem && `it ${problem}`];
  return `language server for ${name}: ${facts.filter(Boolean).join(', ')}`;
}

function renderIndex(report: IndexReport): string[] {
  const layers = Object.keys(report.layers).map((layer) => renderLayer(report, layer as Layer));
  const { backend, folders } = report.watcher;
  return [
    renderProject(report),
    `layers: ${layers.join(', ')}`,
    ...renderModel(report),
    `index ${megabytes(report.index.bytes + report.index.code_bytes)}; ${backend} watcher on ` +
      `${plural(folders, 'folder')}; encoding ${report.encoding}`,
    ...(report.language_servers ?? []).map(renderServer),
    ...(report.groups.length > 0 ? [`groups: ${report.groups.join(', ')}`] : []),
    ...(report.remote_names
      ? [`remotes, each also a group: ${report.remote_names.join(', ')}`]
      : []),
  ];
}

function renderProjects({ repos, groups, remotes = [] }: ProjectsReport): string[] {
  if (repos.length + remotes.length === 0)
    return ['No project is registered that this token reaches. Add one: repohub project add PATH'];
  const groupLines = Object.entries(groups).map(
    ([name, members]) => `group ${name}: ${members.join(', ')}`,
  );
  const projectLines = repos.map((report) => {
    const isReady = report.layers.ranking === 'ready' || report.status === 'error';
    return renderProject(report) + (isReady ? '' : `; ${renderLayer(report, 'ranking')}`);
  });
  const fetching = repos.filter(({ progress }) => progress.model).slice(0, 1);
  const remoteLines = remotes.map((each) => `remote ${each.name}: ${each.status_message}`);
  return [...projectLines, ...remoteLines, ...groupLines, ...fetching.flatMap(renderModel)];
}

const statusInput = z.strictObject({
  kind: z
    .enum(['index', 'projects'])
    .optional()
    .describe(
      "One project's index, or the list. If not given: the index, where one project is meant.",
    ),
  ...targetFields,
});

export function statusTool(service: SearchService): Tool {
  return defineTool({
    name: 'status',
    description: "A project's index state and warnings; kind=projects lists projects and groups.",
    whenToUse:
      'list projects and groups, or see how far indexing is. Search never needs to wait for it.',
    input: statusInput,
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderStatus,
    mentionsAdoption: () => true,

    async handler(input, call): Promise<StatusReply> {
      const groups = call.groups();
      const target = await targetOf(input, call);
      const listed = target ?? call.everyProject();
      const project = target?.group ? undefined : target?.projects[0];
      const asked = target ? (target.remotes ?? []) : call.remotes();
      const [statuses, ripgrep, remotes] = await Promise.all([
        service.status(listed.projects),
        service.run('ripgrep', null),
        Promise.all(asked.map((name) => reportRemote(service, name))),
      ]);
      const report = reportProjects(listed, statuses, ripgrep, groups);
      // An operator who limits the watches has chosen to have the other folders swept.
      const watches = statuses.reduce((sum, each) => sum + each.folders - each.unwatchedFolders, 0);
      if (watches >= service.settings.watcher.maxWatches)
        report.warnings = report.warnings.filter(({ code }) => code !== 'folders_unwatched');
      if (!project) return remotes.length > 0 ? { ...report, remotes } : report;
      const index = reportIndex(project, statuses[0] as IndexStatus, ripgrep, report);
      return call.remotes().length > 0 ? { ...index, remote_names: call.remotes() } : index;
    },
  });
}

async function reportRemote({ remotes }: SearchService, name: string): Promise<RemoteReport> {
  const found = await remotes.ask('check', { remote: name, deadline: Date.now() + REMOTE_TIME_MS });
  if ('problem' in found) return { name, status: 'error', status_message: found.problem };
  const status_message = `ready, ${plural(found.total_files, 'file')} in ${describeExtent(found)}`;
  return { name, status: 'ready', status_message, ...found };
}

/** Undefined when the call is about no project in particular. */
async function targetOf(
  input: z.output<typeof statusInput>,
  call: ToolCall,
): Promise<Target | undefined> {
  if (input.kind === 'projects' && !input.group) return undefined;
  try {
    return await call.targetWithRemotes();
  } catch (error) {
    if (hasCode(error, 'scope_required') && !input.kind) return undefined;
    throw error;
  }
}

function reportIndex(
  project: Project,
  status: IndexStatus,
  ripgrep: RipgrepStatus,
  { repos, warnings }: ProjectsReport,
): IndexReport {
  return {
    ...(repos[0] as ProjectReport),
    indexed: status.state === 'ready',
    encoding: project.encoding,
    index: {
      bytes: status.bytes,
      segments: status.segments,
      code_bytes: status.code.bytes,
      unranked_files: status.code.unrankedFiles,
    },
    watcher: {
      backend: status.watcher,
      folders: status.folders,
      unwatched: status.unwatchedFolders,
      is_sweeping: status.isSweeping,
    },
    ripgrep: ripgrep.path ? ripgrep.version : null,
    language_servers: status.servers.length > 0 ? status.servers : undefined,
    warnings,
  };
}

function reportProjects(
  target: Target,
  statuses: IndexStatus[],
  ripgrep: RipgrepStatus,
  groups: Group[],
): ProjectsReport {
  const repos: ProjectReport[] = [];
  const warnings = [...ripgrepWarnings(ripgrep), ...modelWarnings(statuses[0])];
  target.projects.forEach((project, index) => {
    repos.push(describe(project, statuses[index] as IndexStatus, groups));
    warnings.push(...aboutProject(project, indexWarnings(project, statuses[index] as IndexStatus)));
  });
  for (const { project, reason } of target.unavailable) {
    repos.push(describe(project, { ...NO_INDEX, buildProblem: reason }, groups));
  }
  const members = Object.fromEntries(groups.map((group) => [group.name, group.members]));
  return { repos, groups: members, serve_active: true, warnings };
}

function describe(
  project: Project,
  status: Pick<IndexStatus, 'state' | 'files' | 'indexedFiles' | 'blocks' | 'buildProblem'> & {
    code?: CodeStatus;
  },
  groups: Group[],
): ProjectReport {
  const { code } = status;
  const { state = 'error', vectorState = 'error', files: total = 0, model } = code ?? {};
  const parsed = { done: code?.rankedFiles ?? 0, total };
  return {
    alias: project.alias,
    project_path: project.root,
    status: status.state,
    status_message: describeIndex(status),
    error_message: status.buildProblem,
    total_files: status.files,
    total_chunks: code?.chunks || status.blocks,
    layers: { text: status.state, symbols: state, ranking: state, vectors: vectorState },
    progress: {
      text: { done: status.indexedFiles, total: status.files },
      symbols: parsed,
      ranking: parsed,
      vectors: { done: code?.embeddedFiles ?? 0, total },
      model: model?.download && { done: model.download.bytes, total: model.download.totalBytes },
    },
    model: model?.name,
    dimensions: model?.dimensions,
    groups: groups.filter((group) => group.members.includes(project.alias)).map(({ name }) => name),
  };
}

function ripgrepWarnings({ problem }: RipgrepStatus): Warning[] {
  if (problem === undefined) return [];
  const message =
    `ripgrep cannot run (${problem}). Patterns of raw bytes and lines over 15 MB are ` +
    'unavailable, and searches that the index cannot narrow are slower.';
  return [{ code: 'ripgrep_unavailable', message }];
}

function modelWarnings(status: IndexStatus | undefined): Warning[] {
  const problem = status?.code.model.problem;
  if (!problem) return [];
  const message = `${problem}. Search ranks by words alone, and the hub tries again later; see --embeddings.`;
  return [{ code: 'embeddings_unavailable', message }];
}

function indexWarnings({ alias }: Project, status: IndexStatus): Warning[] {
  const warnings: Warning[] = [];
  if (status.unwatchedFolders > 0) {
    const message =
      `${alias} has ${plural(status.unwatchedFolders, 'folder')} without a watch. Answers stay ` +
      'right, but slower. Raise fs.inotify.max_user_watches.';
    warnings.push({ code: 'folders_unwatched', message });
  }
  if (status.watcherProblem) {
    const message = `Watchman is not used for ${alias} (${status.watcherProblem}). Answers stay right, but slower.`;
    warnings.push({ code: 'watchman_unavailable', message });
  }
  if (status.code.problem) {
    const message = `The code of ${alias} cannot be indexed (${status.code.problem}). It is tried again.`;
    warnings.push({ code: 'code_index_failed', message });
  }
  const saveProblem = status.saveProblem ?? status.code.saveProblem;
  if (saveProblem) {
    const message = `The index of ${alias} cannot be saved (${saveProblem}), so a restart builds it again.`;
    warnings.push({ code: 'index_not_saved', message });
  }
  return warnings;
}
