/** How strongly the hub takes the place of grep and glob. No guard acts unless the hub has just answered. */
import path from 'node:path';
import { isInside, resolveLinks } from '@repohub/core';
import type { HostProject } from '@repohub/core/hub';
import { Refusal, type ToolUse } from '../opencode.ts';
import type { Plugin, Session } from '../plugin.ts';
import { rescue } from './rescue.ts';

/** How the two versions' grep and glob start when they have found nothing. */
const NOTHING_FOUND = /^No (files|matches) found/;

/** Whether the hub could do this session's searching. */
export function isCovered(
  session: Session,
  project: HostProject | undefined,
): project is HostProject {
  const { tools } = session.plugin;
  const isIndexed =
    project?.hasSearch === true &&
    project.index?.layers.text !== 'error' &&
    project.index?.files !== 0;
  return isIndexed && tools.canRead('workspace_search', session.isOffered);
}

export async function blockIfCovered(session: Session, use: ToolUse): Promise<void> {
  const { plugin } = session;
  const { mode, tools } = plugin.settings.guards;
  if (mode !== 'block' || !tools.includes(use.tool)) return;
  const project = await projectCovering(session, use);
  if (!project) return;
  plugin.log.note('guards', `Blocked ${use.tool}.`);
  throw new Refusal(
    `repohub: ${use.tool} is blocked, since this folder is indexed as project "${project.alias}". ` +
      `Call ${equivalentOf(plugin, use, project)}, or ${plugin.tools.wordingFor('search')} to ask in words.`,
  );
}

/** What to add to a search's result: what the hub finds in place of nothing, or once a session, a tip. */
export async function remarkOn(
  session: Session,
  use: ToolUse,
  output: string,
): Promise<string | undefined> {
  const { plugin } = session;
  const { guards } = plugin.settings;
  if (guards.mode === 'off' || !guards.tools.includes(use.tool)) return undefined;
  const isEmpty = output.trim() === '' || NOTHING_FOUND.test(output);
  const isDue = isEmpty ? guards.rescue : guards.mode === 'nudge' && !session.hasBeenNudged;
  const project = isDue && (await projectCovering(session, use));
  if (!project) return undefined;
  if (isEmpty) return rescue(session, use, project);

  // A parallel search may have given the tip meanwhile.
  if (session.hasBeenNudged) return undefined;
  session.hasBeenNudged = true;
  plugin.log.note('guards', `Added a tip to ${use.tool}.`);
  const equivalent = equivalentOf(plugin, use, project);
  const search = plugin.tools.wordingFor('search');
  return `[repohub] Tip: ${equivalent} does this from an index, and ${search} finds code by what it does.`;
}

async function projectCovering(session: Session, use: ToolUse): Promise<HostProject | undefined> {
  const { project } = await session.context();
  return isCovered(session, project) && isInside(project.root, searchedPathOf(session.plugin, use))
    ? project
    : undefined;
}

function searchedPathOf({ opencode }: Plugin, { input }: ToolUse): string {
  return resolveLinks(
    path.resolve(opencode.directory, typeof input.path === 'string' ? input.path : '.'),
  );
}

/** Describes the hub's call that finds the same results. */
function equivalentOf(plugin: Plugin, use: ToolUse, project: HostProject): string {
  const { pattern, include, literal, caseSensitive } = use.input;
  const root = path.relative(project.root, searchedPathOf(plugin, use)) || undefined;
  const input =
    use.tool === 'glob'
      ? { mode: 'filename', include: [pattern], root }
      : {
          mode: literal ? 'exact' : 'regex',
          pattern,
          case_sensitive: caseSensitive !== false,
          include: include ? [include] : undefined,
          root,
        };
  return `${plugin.tools.wordingFor('workspace_search')} ${JSON.stringify(input)}`;
}
