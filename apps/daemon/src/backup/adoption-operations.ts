import path from 'node:path';
import { HubError, resolveLinks } from '@repohub/core';
import * as z from 'zod';
import { defineOperation, nameField } from '../define-operation.ts';
import type { EarlierProject } from '../projects/earlier-projects.ts';
import { findServedProject } from '../projects/project-operations.ts';
import type { ProjectRow } from '../projects/project-store.ts';
import { recordsOf } from '../required-capabilities.ts';
import type { Services } from '../services.ts';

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
      const adopted = await recordsOf(services).run('adopt', { from: row, to });
      await services.capabilities.runner?.run('adopt', { from: row, to });
      const plans =
        from.plans > 0 ? await services.capabilities.workplan?.run('adopt', { from: row, to }) : 0;
      return { ...adopted, plans: plans ?? 0, project: to.alias, from: from.path };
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
