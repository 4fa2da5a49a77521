import { authorField } from '@repohub/core/archive';
import { COMMIT_SHAPE } from '@repohub/core/git';
import * as z from 'zod';
import { defineOperation, nameField } from '../define-operation.ts';
import { findServedProject } from '../projects/project-operations.ts';
import { toProject } from '../projects/project-registry.ts';
import type { Services } from '../services.ts';

const ids = z.array(z.string().max(160)).max(1000);

export const syncOperations = {
  'sync.locate': defineOperation({
    input: z.strictObject({ project: nameField }),
    handler(input, { projects }: Services) {
      const { alias, root } = findServedProject(input.project, projects);
      return { alias, root };
    },
  }),
  'sync.exchange': defineOperation({
    input: z.strictObject({
      project: nameField,
      commit: z.string().regex(COMMIT_SHAPE).optional(),
      sending: z.strictObject({ author: authorField, allow: ids, skip: ids }).optional(),
    }),
    isAudited: true,
    async handler(input, services: Services) {
      const project = toProject(findServedProject(input.project, services.projects));
      const reply = await services.backups.exchange({ ...input, project });
      if (reply.arrived.length > 0) await services.capabilities.workplan?.mirrorAll();
      return reply;
    },
  }),
};
