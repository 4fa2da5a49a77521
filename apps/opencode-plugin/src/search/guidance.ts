/** What the model is told about where it is. It changes rarely, which keeps a provider's prompt cache valid. */
import path from 'node:path';
import { nameSome, printable } from '@repohub/core';
import type { HostIndex, HostProject } from '@repohub/core/hub';
import type { Plugin } from '../plugin.ts';
import type { Session } from '../sessions.ts';

export function scopeLines(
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

export function guidanceFor({ settings, tools }: Plugin): string {
  const name = (tool: string): string => tools.wordingFor(tool);
  return (
    settings.guidance.text.trim() ||
    [
      'Search with the hub, which is faster than grep and sees every edit:',
      `- exact text, a regex or a file name: ${name('workspace_search')}`,
      `- code by what it does: ${name('search')}, then ${name('get_chunk')} for a result's text`,
      `- a symbol's definition or usages: ${name('find')}`,
      `- what a file holds, before you read it: ${name('explore')}`,
    ].join('\n')
  );
}

/** Nothing while every layer is current, as it is after all but the largest changes. */
export function freshnessNote(
  { settings }: Plugin,
  session: Session,
  { root, index }: HostProject,
): string | undefined {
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
