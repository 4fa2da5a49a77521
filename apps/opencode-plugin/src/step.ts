/** What one model step is told, and which tools it is not offered. */
import path from 'node:path';
import { nameSome, printable } from '@repohub/core';
import type { HostContext, HostIndex, HostPlan, HostProject } from '@repohub/core/hub';
import type { Plugin, Session } from './plugin.ts';
import { isCovered } from './search/guards.ts';

export interface Step {
  /** For the system prompt. */
  text: string | undefined;
  hiddenTools: string[];
}

/** The lines that change least come first, which keeps a provider's prompt cache valid. */
export function stepFor(session: Session, context: HostContext, binding: string | undefined): Step {
  const { plugin } = session;
  const { guards, guidance } = plugin.settings;
  const { project } = context;
  const canSearch = isCovered(session, project);
  const hiddenTools = canSearch && guards.mode === 'prune' ? guards.tools : [];
  const isBarred = canSearch && (guards.mode === 'prune' || guards.mode === 'block');
  const isGuided = canSearch && guidance.enabled && plugin.settings.scope.inject !== 'off';
  plugin.log.note('scope', project ? `Project ${project.alias}.` : 'No project.');
  if (isGuided) plugin.log.note('guidance', 'Added.');

  const text = block([
    ...projectLines(plugin, context),
    isGuided && guidanceFor(plugin),
    isBarred && `${guards.tools.join(' and ')} are switched off in this project.`,
    ...planLines(session, context),
    binding,
    project && freshnessNote(session, project),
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

function planLines(session: Session, { plan }: HostContext): string[] {
  const { settings } = session.plugin;
  if (!plan || !settings.plan.injectSystemContext) return [];
  return plan.isActive ? [plan.text, adviceFor(session, plan)] : [plan.text];
}

function adviceFor({ root, id }: Session, { isShared }: HostPlan): string {
  if (root === id)
    return 'Record progress with the workplan tools. To delegate a task, start the description with its id: "[T-002] …".';
  return isShared
    ? 'The plan is shared: you can update and complete a task once you have claimed it.'
    : 'Only the main agent changes the plan.';
}

function block(lines: (string | false | undefined)[]): string | undefined {
  const said = lines.filter(Boolean);
  return said.length > 0 ? ['# repohub', ...said].join('\n') : undefined;
}

function scopeLines(
  { settings }: Plugin,
  { alias, root, groups, siblings, index }: HostProject,
): string[] {
  const { includeGroups, maxSiblings, warnUnindexed } = settings.scope;
  const lines = [
    `This folder is in the project "${alias}" (${printable(root)}). The repohub tools know that, so leave project out.`,
  ];
  if (includeGroups && groups.length > 0)
    lines.push(`To search its group, pass group: ${nameSome(groups)}.`);
  if (settings.scope.siblings && maxSiblings > 0 && siblings.length > 0) {
    lines.push(
      `Other projects, by project or group "all": ${nameSome(siblings, siblings.length, maxSiblings)}.`,
    );
  }
  const warning = warnUnindexed && index && indexWarning(index);
  return warning ? [...lines, warning] : lines;
}

function guidanceFor({ settings, tools }: Plugin): string {
  const name = (tool: string): string => tools.wordingFor(tool);
  return (
    settings.guidance.text.trim() ||
    [
      'Search with the hub, which is faster than grep and sees every edit:',
      `- exact text, a regex or a file name: ${name('workspace_search')}`,
      `- code by what it does: ${name('search')}, then ${name('get_chunk')} for a result's text`,
      `- a symbol's definition or usages: ${name('find')}`,
      `- after edits, what broke and which tests to run: ${name('find_impact')}`,
      `- a map of a folder, or what a file holds, before you read it: ${name('explore')}`,
    ].join('\n')
  );
}

/** Nothing while every layer is current, as it is after all but the largest changes. */
function freshnessNote(session: Session, { root, index }: HostProject): string | undefined {
  const { settings } = session.plugin;
  const lagging = (['ranking', 'vectors'] as const).filter(
    (layer) => index?.layers[layer] === 'building',
  );
  const edited = session.edited
    .slice(0, settings.freshness.maxFiles)
    .map((file) => path.relative(root, file));
  if (!settings.freshness.enabled || lagging.length === 0 || edited.length === 0) return undefined;
  return (
    `The index is behind in ${lagging.join(' and ')}, so ranked search may miss your edits to ` +
    `${edited.map(printable).join(', ')}. Text search sees them.`
  );
}

function indexWarning({ files, layers }: HostIndex): string | undefined {
  const caution = 'No result does not mean that the code is not there.';
  if (layers.text === 'error') return `Its index has failed; the tool status says why. ${caution}`;
  if (layers.text === 'ready' && files === 0) return `Its index holds no file. ${caution}`;
  if (layers.ranking !== 'ready') {
    const state = layers.ranking === 'error' ? 'has failed' : 'is not built yet';
    return `Its ranking index ${state}, so ranked search may miss code. Text search is complete.`;
  }
  if (layers.vectors !== 'error') return undefined;
  return 'The hub has no embedding model, so ranked search finds only code that shares words with the query.';
}
