import {
  defineTool,
  type Group,
  hasCode,
  type Project,
  plural,
  type Target,
  type Tool,
  type ToolCall,
  targetFields,
  type Warning,
} from '@repohub/core';
import * as z from 'zod';
import type { CodeStatus } from '../../code/index/code-status.ts';
import type { IndexStatus } from '../../service/project-index.ts';
import { describeIndex, type SearchService } from '../../service/search-service.ts';
import type { RipgrepStatus } from '../../text/scan/ripgrep.ts';
import {
  type IndexReport,
  type ProjectReport,
  type ProjectsReport,
  renderStatus,
  type StatusReply,
} from './status-reply.ts';

const NO_INDEX = { state: 'error', files: 0, indexedFiles: 0, blocks: 0 } as const;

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
      const project = target?.group ? undefined : target?.projects[0];
      if (project) return reportIndex(service, project, groups);
      return reportProjects(service, target ?? call.everyProject(), groups);
    },
  });
}

/** Undefined when the call is about no project in particular. */
async function targetOf(
  input: z.output<typeof statusInput>,
  call: ToolCall,
): Promise<Target | undefined> {
  if (input.kind === 'projects' && !input.group) return undefined;
  try {
    return await call.target();
  } catch (error) {
    if (hasCode(error, 'scope_required') && !input.kind) return undefined;
    throw error;
  }
}

async function reportIndex(
  service: SearchService,
  project: Project,
  groups: Group[],
): Promise<IndexReport> {
  const [statuses, ripgrep] = await Promise.all([
    service.status([project]),
    service.run('ripgrep', null),
  ]);
  const status = statuses[0] as IndexStatus;
  return {
    ...describe(project, status, groups),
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
    },
    ripgrep: ripgrep.path ? ripgrep.version : null,
    warnings: [
      ...ripgrepWarnings(ripgrep),
      ...modelWarnings(status),
      ...indexWarnings(project, status),
    ],
  };
}

async function reportProjects(
  service: SearchService,
  target: Target,
  groups: Group[],
): Promise<ProjectsReport> {
  const [statuses, ripgrep] = await Promise.all([
    service.status(target.projects),
    service.run('ripgrep', null),
  ]);
  const repos: ProjectReport[] = [];
  const warnings = [...ripgrepWarnings(ripgrep), ...modelWarnings(statuses[0])];
  target.projects.forEach((project, index) => {
    repos.push(describe(project, statuses[index] as IndexStatus, groups));
    warnings.push(...indexWarnings(project, statuses[index] as IndexStatus));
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
      'right, but slower. Raise fs.inotify.max_user_watches or search.max_watches.';
    warnings.push({ code: 'folders_unwatched', message });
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
