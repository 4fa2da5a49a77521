/** What one model step is told, and which tools it is not offered. */
import type { HostContext } from '@repohub/core/hub';
import type { Plugin } from './plugin.ts';
import { isCovered } from './search/guards.ts';
import { freshnessNote, guidanceFor, scopeLines } from './search/guidance.ts';
import type { Session } from './sessions.ts';

export interface Step {
  /** For the system prompt. */
  text: string | undefined;
  hiddenTools: string[];
}

/** The lines that change least come first, which keeps a provider's prompt cache valid. */
export function stepFor(
  plugin: Plugin,
  session: Session,
  context: HostContext,
  binding: string | undefined,
): Step {
  const { guards, guidance } = plugin.settings;
  const { project } = context;
  const canSearch = isCovered(plugin, session, project);
  const hiddenTools = canSearch && guards.mode === 'prune' ? guards.tools : [];
  const isBarred = canSearch && (guards.mode === 'prune' || guards.mode === 'block');
  const isGuided = canSearch && guidance.enabled && plugin.settings.scope.inject !== 'off';
  plugin.log.note('scope', project ? `Project ${project.alias}.` : 'No project.');
  if (isGuided) plugin.log.note('guidance', 'Added.');

  const text = block([
    ...projectLines(plugin, context),
    isGuided && guidanceFor(plugin),
    isBarred && `${guards.tools.join(' and ')} are switched off in this project.`,
    ...planLines(plugin, session, context),
    binding,
    project && freshnessNote(plugin, session, project),
    session.recalled,
  ]);
  return { text, hiddenTools };
}

export function stepWithoutHub(plugin: Plugin): Step {
  const line = `${plugin.hub.describe()} Until it is back, use grep and your other tools.`;
  return { text: block([mentionsProject(plugin) && line]), hiddenTools: [] };
}

function mentionsProject({ settings: { scope } }: Plugin): boolean {
  return scope.enabled && scope.inject !== 'off';
}

function projectLines(plugin: Plugin, { project }: HostContext): string[] {
  if (!mentionsProject(plugin)) return [];
  if (project) return scopeLines(plugin, project);
  return [
    'This folder is in no project that repohub serves, so use grep here. The person can add it with /repohub-index.',
  ];
}

function planLines({ settings }: Plugin, session: Session, { plan }: HostContext): string[] {
  if (!plan || !settings.plan.injectSystemContext) return [];
  const advice =
    session.root === session.id
      ? 'Record progress with the workplan tools. To delegate a task, start the description with its id: "[T-002] …".'
      : 'Only the main agent changes the plan.';
  return plan.isActive ? [plan.text, advice] : [plan.text];
}

function block(lines: (string | false | undefined)[]): string | undefined {
  const said = lines.filter(Boolean);
  return said.length > 0 ? ['# repohub', ...said].join('\n') : undefined;
}
