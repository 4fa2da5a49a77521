import path from 'node:path';
import { HubError, limitField, resolveLinks } from '@repohub/core';
import type { EarlierProject } from '../projects/earlier-projects.ts';
import { toProject } from '../projects/project-registry.ts';
import type { ProjectRow } from '../projects/project-store.ts';
import { recordsOf } from '../required-capabilities.ts';
import { absolutePath, locate, name, operation, served } from './admin-operation.ts';

const byteLimit = limitField(2 ** 32);

export const memoryOperations = {
  'memory.export': operation(
    { project: name, destination: absolutePath, byte_limit: byteLimit },
    (input, services) => {
      services.projects.registry.dropVanishedWorktrees();
      return recordsOf(services).maintain('export', {
        project: toProject(locate(input.project, services)),
        projects: services.projects.registry.store.active.map(toProject),
        destination: input.destination,
        byteLimit: input.byte_limit,
      });
    },
  ),
  'memory.restore': operation(
    { project: name, archive: absolutePath, byte_limit: byteLimit },
    async (input, services) => {
      const project = toProject(served(input.project, services));
      const job = { project, archive: input.archive, byteLimit: input.byte_limit };
      const restored = await recordsOf(services).maintain('restore', job);
      await services.capabilities.workplan?.mirrorAll();
      return { ...restored, project: project.alias };
    },
  ),
  'project.earlier': operation({ project: name }, (input, services): EarlierProject[] =>
    services.projects.earlier.of(served(input.project, services)),
  ),
  'project.adopt': operation({ project: name, earlier: name }, async (input, services) => {
    const to = served(input.project, services);
    const from = chooseEarlier(input.earlier, services.projects.earlier.of(to));
    const row = services.projects.registry.store.byId(from.id) as ProjectRow;
    const adopted = await recordsOf(services).run('adopt', { from: row, to });
    await services.capabilities.runner?.run('adopt', { from: row, to });
    const plans =
      from.plans > 0 ? await services.capabilities.workplan?.run('adopt', { from: row, to }) : 0;
    return { ...adopted, plans: plans ?? 0, project: to.alias, from: from.path };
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
