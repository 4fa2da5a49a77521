import { plural, printable, renderWarnings, type Warning } from '@repohub/core';

export type LayerState = 'building' | 'ready' | 'idle' | 'off' | 'error';

/** What both kinds of report say about a project. Names that codesearch has are kept. */
export interface ProjectReport {
  alias: string;
  project_path: string;
  status: 'building' | 'ready' | 'error';
  status_message: string;
  error_message?: string;
  total_files: number;
  total_chunks: number;
  layers: Record<'text' | 'symbols' | 'ranking' | 'vectors', LayerState>;
  progress: { text: { done: number; total: number } };
  groups: string[];
}

export interface IndexReport extends ProjectReport {
  indexed: boolean;
  encoding: string;
  index: { bytes: number; segments: number };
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

function renderProject({ alias, project_path, status_message }: ProjectReport): string {
  return `${alias} (${printable(project_path)}): ${status_message}`;
}

function renderIndex(report: IndexReport): string[] {
  const layers = Object.entries(report.layers).map(([name, state]) => `${name} ${state}`);
  const { backend, folders } = report.watcher;
  return [
    renderProject(report),
    `layers: ${layers.join(', ')}`,
    `index ${(report.index.bytes / 1e6).toFixed(1)} MB; ${backend} watcher on ` +
      `${plural(folders, 'folder')}; encoding ${report.encoding}`,
    ...(report.groups.length > 0 ? [`groups: ${report.groups.join(', ')}`] : []),
  ];
}

function renderProjects({ repos, groups }: ProjectsReport): string[] {
  if (repos.length === 0) return ['No project is registered. Add one: repohub project add PATH'];
  const groupLines = Object.entries(groups).map(
    ([name, members]) => `group ${name}: ${members.join(', ')}`,
  );
  return [...repos.map(renderProject), ...groupLines];
}
