import path from 'node:path';
import {
  defineTool,
  HubError,
  hasCode,
  isRefusal,
  type Project,
  pathField,
  printable,
  projectOf,
  renderWarnings,
  type Tool,
  type ToolCall,
  targetFields,
  type Warning,
} from '@repohub/core';
import * as z from 'zod';
import type { Settings } from '../settings/settings.ts';
import { checkSource, MAX_SOURCES, SOURCE_LISTS, type SourceList, spell } from './source-lists.ts';
import type { ProjectServices } from './target-resolver.ts';

const LISTS = Object.keys(SOURCE_LISTS) as SourceList[];

/** What a daemon cannot change while it serves others. */
const FIXED = {
  state_dir:
    'The state directory is fixed while the hub runs. Start one with another --state-dir, and carry records over with repohub memory export and restore.',
  http_transport:
    'The hub always serves HTTP, at the address that --port or the profile gives at its start. For stdio, have the client run repohub mcp.',
};

const input = z.strictObject({
  action: z
    .enum(['status', 'select', 'add', 'remove', 'replace', 'refresh', 'start', 'stop'])
    .describe('`add`, `remove` and `replace` need the scope `hub.admin`.'),
  target: z
    .enum([...LISTS, 'workspace', 'state_dir', 'http_transport'])
    .optional()
    .describe('`workspace` is for `select`. The last two cannot be changed.'),
  values: z
    .array(pathField)
    .max(MAX_SOURCES)
    .optional()
    .describe('For `select` one alias or absolute path. `[]` clears a list, or the selection.'),
  project: targetFields.project,
});

type ConfigInput = z.output<typeof input>;

interface ConfigReply {
  status: 'ok' | 'blocked';
  changed: boolean;
  refreshed: boolean;
  warnings: Warning[];
  configuration: Record<string, string[]>;
}

export interface ConfigContext {
  projects: ProjectServices;
  settings: Pick<Settings, 'stateDirectory'>;
}

export function configTool(context: ConfigContext): Tool {
  return defineTool({
    name: 'runtime_config',
    description:
      "Show a project's configured sources, or select this session's project (target=workspace). Changing lists needs an admin.",
    whenToUse:
      'select a project once in place of passing it each time, or see where catalogs are looked for.',
    input,
    scope: 'hub.read',
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
    render: renderConfig,

    async handler(given, call): Promise<ConfigReply> {
      const { action, target } = given;
      if (action === 'status') return report(context, call);
      if (target === 'state_dir' || target === 'http_transport')
        throw new HubError('unsupported_operation', FIXED[target]);
      if (action === 'start' || action === 'stop')
        throw new HubError('unsupported_operation', FIXED.http_transport);
      // Every source is read from the disk for each call, so there is nothing to bring up to date.
      if (action === 'refresh') return { ...(await report(context, call)), refreshed: true };
      if (action === 'select') return select(context, given, call);
      if (!target || target === 'workspace') {
        throw new HubError(
          'invalid_argument',
          `Action ${action} needs a target: ${LISTS.join(', ')}.`,
        );
      }
      const changed = await changeList(context, target, given, call);
      return { ...(await report(context, call)), changed };
    },
  });
}

async function select(
  context: ConfigContext,
  { target = 'workspace', values }: ConfigInput,
  call: ToolCall,
): Promise<ConfigReply> {
  const { selections, registry, locator } = context.projects;
  if (target !== 'workspace' || !values || values.length > 1) {
    throw new HubError(
      'invalid_argument',
      'Action select takes target workspace, and one alias or absolute path in values.',
    );
  }
  if (!call.session)
    throw new HubError(
      'invalid_argument',
      'A selection belongs to an agent session, and this call has none. Pass session.',
    );
  const [name] = values;
  const mayRegister = name && path.isAbsolute(name) && call.scopes.includes('hub.admin');
  if (mayRegister && !locator.locate(name, () => true))
    await registry.store.saving(() => registry.add(name));
  const project =
    name === undefined ? undefined : ((await call.target(name)).projects[0] as Project);
  const changed = await selections.set(call.session, project?.id);
  return { ...(await report(context, call, project)), changed };
}

/** Every value is checked before any is used, and the list changes in one step. */
async function changeList(
  { projects, settings }: ConfigContext,
  list: SourceList,
  { action, values }: ConfigInput,
  call: ToolCall,
): Promise<boolean> {
  if (!call.scopes.includes('hub.admin')) {
    const flag = `--${list.replace('_', '-')}`;
    const message = `Changing ${list} needs the scope hub.admin. Ask the person to pass ${flag}, or to make this call with repohub call runtime_config.`;
    throw new HubError('permission_denied', message);
  }
  if (!values || (values.length === 0 && action !== 'replace')) {
    throw new HubError(
      'invalid_argument',
      `Action ${action} needs values. Only replace takes [], which clears the list.`,
    );
  }
  const project = await projectOf(call);
  const before = projects.sources.of(project)[SOURCE_LISTS[list]];
  const spelled = values.map((value) => spell(list, value, project));
  const after = new Set(action === 'replace' ? spelled : [...before, ...spelled]);
  for (const value of spelled) {
    if (action === 'remove') after.delete(value);
    else if (!before.includes(value)) checkSource(list, value, project, settings.stateDirectory);
  }
  if (after.size > MAX_SOURCES)
    throw new HubError('limit_exceeded', `${list} can have up to ${MAX_SOURCES} values.`);
  projects.sources.change(project, { [SOURCE_LISTS[list]]: [...after] });
  return [...after].join('\0') !== before.join('\0');
}

async function report(
  { projects, settings }: ConfigContext,
  call: ToolCall,
  selected?: Project,
): Promise<ConfigReply> {
  const ofHub = {
    state_dir: [settings.stateDirectory],
    http_transport: ['running'],
    tool_surface: [call.toolSurface],
  };
  const reply = { status: 'ok' as const, changed: false, refreshed: false, warnings: [] };
  try {
    const project = selected ?? (await projectOf(call));
    const sources = projects.sources.of(project);
    const lists = Object.fromEntries(LISTS.map((list) => [list, sources[SOURCE_LISTS[list]]]));
    const place = {
      project: [project.alias],
      workspace: [project.root],
      workspace_identity: ['pinned', project.id],
    };
    return { ...reply, configuration: { ...place, ...lists, ...ofHub } };
  } catch (error) {
    // This is how an agent finds out why no other tool answers.
    if (!isRefusal(error) || hasCode(error, 'permission_denied')) throw error;
    const { code, message } = error as HubError;
    const status = code === 'workspace_state_overlap' ? 'blocked' : 'ok';
    return {
      ...reply,
      status,
      warnings: [{ code, message }],
      configuration: { workspace: [], ...ofHub },
    };
  }
}

function renderConfig({ status, changed, warnings, configuration }: ConfigReply): string {
  const lines = Object.entries(configuration).map(
    ([key, values]) => `${key}: ${values.map(printable).join(', ') || 'none'}`,
  );
  return [changed ? 'changed' : status, ...lines, ...renderWarnings(warnings)].join('\n');
}
