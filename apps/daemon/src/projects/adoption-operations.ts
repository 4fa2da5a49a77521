import path from 'node:path';
import { HubError, resolveLinks } from '@repohub/core';
import * as z from 'zod';
import { defineOperation, nameField } from '../define-operation.ts';
import type { Services } from '../services.ts';
import type { EarlierProject } from './earlier-projects.ts';
import { findServedProject } from './project-operations.ts';
import type { ProjectRow } from './project-store.ts';

export const adoptionOperations = {
  'project.earlier': defineOperation({
    input: z.strictObject({ project: nameField }),
    handler: (input, { projects }: Services): EarlierProject[] =>
      projects.earlier.of(findServedProject(input.project, projects)),
  }),
  'project.adopt': defineOperation({
    input: z.strictObject({ project: nameField, earlier: nameField }),
    isAudited: true,
    async handler(input, services: Services) {
      const to = findServedProject(input.project, services.projects);
      const from = chooseEarlier(input.earlier, services.projects.earlier.of(to));
      const row = services.projects.registry.store.byId(from.id) as ProjectRow;
      const adopted = await services.state.run('adopt', { from: row, to });
      const { left = 0, ...counts } = adopted;
      const { records: moved = 0, plans = 0 } = counts;
      return { moved, left, plans, counts, project: to.alias, from: from.path };
    },
  }),
};

function chooseEarlier(given: string, choices: EarlierProject[]): EarlierProject {
  const folder = path.isAbsolute(given) ? resolveLinks(given) : undefined;
  const [match, other] = choices.filter(
    (choice) => choice.id === given || choice.alias === given || choice.path === folder,
  );
  if (match && !other) return match;
  const advice = 'repohub project adopt, with no argument, lists them with their ids.';
  throw match
    ? new HubError('invalid_argument', `"${given}" names several earlier projects. ${advice}`)
    : new HubError(
        'project_not_registered',
        `"${given}" is no earlier project with records. ${advice}`,
      );
}
