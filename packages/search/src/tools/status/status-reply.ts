import { plural, printable, renderWarnings, type Warning } from '@repohub/core';
import type { LayerState } from '../../code/index/code-status.ts';

type Layer = 'text' | 'symbols' | 'ranking' | 'vectors';

interface Progress {
  done: number;
  total: number;
}

/** What both kinds of report say about a project. Names that codesearch has are kept. */
export interface ProjectReport {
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
  watcher: { backend: string; folders: number; unwatched: number };
  /** Its version, or null if it cannot run. */
  ripgrep: string | null;
  warnings: Warning[];
}

export interface ProjectsReport {
  repos: ProjectReport[];
  groups: Record<string, string[]>;
  serve_active: true;
  warnings: Warning[];
}

export type StatusReply = IndexReport | ProjectsReport;

export function renderStatus(reply: StatusReply): string {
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

function renderIndex(report: IndexReport): string[] {
  const layers = Object.keys(report.layers).map((layer) => renderLayer(report, layer as Layer));
  const { backend, folders } = report.watcher;
  return [
    renderProject(report),
    `layers: ${layers.join(', ')}`,
    ...renderModel(report),
    `index ${megabytes(report.index.bytes + report.index.code_bytes)}; ${backend} watcher on ` +
      `${plural(folders, 'folder')}; encoding ${report.encoding}`,
    ...(report.groups.length > 0 ? [`groups: ${report.groups.join(', ')}`] : []),
  ];
}

function renderProjects({ repos, groups }: ProjectsReport): string[] {
  if (repos.length === 0)
    return ['No project is registered that this token reaches. Add one: repohub project add PATH'];
  const groupLines = Object.entries(groups).map(
    ([name, members]) => `group ${name}: ${members.join(', ')}`,
  );
  const projectLines = repos.map((report) => {
    const isReady = report.layers.ranking === 'ready' || report.status === 'error';
    return renderProject(report) + (isReady ? '' : `; ${renderLayer(report, 'ranking')}`);
  });
  const fetching = repos.filter(({ progress }) => progress.model).slice(0, 1);
  return [...projectLines, ...groupLines, ...fetching.flatMap(renderModel)];
}
