import { limitField } from '@repohub/core';
import * as z from 'zod';
import { absolutePathField, defineOperation, nameField } from '../define-operation.ts';
import { findProject, findServedProject } from '../projects/project-operations.ts';
import { toProject } from '../projects/project-registry.ts';
import type { Services } from '../services.ts';

const byteLimit = limitField(2 ** 32);

export const backupOperations = {
  'memory.export': defineOperation({
    input: z.strictObject({
      project: nameField,
      destination: absolutePathField,
      byte_limit: byteLimit,
    }),
    isAudited: true,
    handler(input, services: Services) {
      services.projects.registry.dropVanishedWorktrees();
      return services.backups.export({
        project: toProject(findProject(input.project, services.projects)),
        projects: services.projects.registry.store.active.map(toProject),
        destination: input.destination,
        byteLimit: input.byte_limit,
      });
    },
  }),
  'memory.restore': defineOperation({
    input: z.strictObject({
      project: nameField,
      archive: absolutePathField,
      merge: z.boolean().default(false),
      byte_limit: byteLimit,
    }),
    isAudited: true,
    async handler(input, services: Services) {
      const project = toProject(findServedProject(input.project, services.projects));
      const job = {
        project,
        archive: input.archive,
        byteLimit: input.byte_limit,
        merges: input.merge,
      };
      const restored = await services.backups.restore(job);
      await services.capabilities.workplan?.mirrorAll();
      return { ...restored, project: project.alias };
    },
  }),
};
