import { homedir } from 'node:os';
import { HubError, pathField, resolveLinks } from '@repohub/core';
import { findGitLayout } from '@repohub/core/files';
import * as z from 'zod';
import { MAX_SOURCES, SOURCE_LISTS, type SourceList, spell } from '../config/source-lists.ts';
import { toProject } from '../projects/project-registry.ts';
import type { ProjectRow } from '../projects/project-store.ts';
import type { Services } from '../services.ts';
import { withAgentsFile } from '../settings/search-settings.ts';
import { absolutePath, operation } from './admin-operation.ts';

const list = z.array(pathField.min(1)).max(MAX_SOURCES).optional();

export const bridgeOperations = {
  /** Makes the hub serve a bridge's folder as that bridge's flags say. */
  'project.serve': operation(
    {
      path: absolutePath,
      /** A person gave the path, where else it is only the working directory. */
      is_named: z.boolean(),
      trusted: z.boolean().optional(),
      sources: z.strictObject({
        catalog_root: list,
        candidate_root: list,
        rule_file: list,
        symbol_index: list,
      }),
    },
    ({ path, is_named, trusted, sources }, services) => {
      const project = toProject(projectAt(resolveLinks(path), is_named, services));
      const lists = Object.entries(sources).map(([name, values]) => {
        const spelled = values.map((value) => spell(name as SourceList, value, project));
        return [
          SOURCE_LISTS[name as SourceList],
          name === 'rule_file' ? withAgentsFile(spelled) : spelled,
        ];
      });
      services.projects.sources.change(project, {
        ...Object.fromEntries(lists),
        ...(trusted && { isTrusted: true }),
      });
      return {
        alias: project.alias,
        has_cache: services.capabilities.runner?.settings.isCacheEnabled ?? false,
      };
    },
  ),
};

function projectAt(
  folder: string,
  isNamed: boolean,
  { projects: { locator, registry } }: Services,
): ProjectRow {
  const top = findGitLayout(folder)?.top;
  const isTooWide = (place: string): boolean => place === '/' || place === resolveLinks(homedir());
  const wanted = isNamed || !top || isTooWide(top) ? folder : top;
  const known = locator.locate(folder, () => true);
  // A project further out, such as a folder of many repositories, is not the one that is meant.
  if (known && (known.root.length >= wanted.length || (!isNamed && !top))) return known;
  if (isNamed || !isTooWide(wanted)) return registry.add(wanted);
  throw new HubError(
    'project_not_registered',
    `${wanted} is too wide a folder to serve unasked. Pass --workspace.`,
  );
}
