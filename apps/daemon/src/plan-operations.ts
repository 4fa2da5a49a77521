/** What a person at the terminal does about plans. */

import * as z from 'zod';
import type { Principal } from './auth/principal.ts';
import { required } from './capabilities.ts';
import { defineOperation, nameField } from './define-operation.ts';
import { findServedProject } from './projects/project-operations.ts';
import { toProject } from './projects/project-registry.ts';
import type { Services } from './services.ts';

const planFields = {
  project: nameField.optional(),
  planID: nameField.optional(),
  base: nameField.optional(),
};
const globs = z.array(nameField.max(1024)).max(128).default([]);

export const protectionFields = { project: nameField, add: globs, remove: globs };
export const acceptanceFields = {
  keys: z.array(z.string().max(128)).min(1),
  reason: z.string().max(1000).optional(),
};

export const planOperations = {
  'plan.report': defineOperation({
    input: z.strictObject(planFields),
    handler: (input, services: Services) =>
      workplanOf(services).run('report', callFor(input, services)),
  }),
  'plan.accept': defineOperation({
    input: z.strictObject({ ...planFields, ...acceptanceFields }),
    isAudited: true,
    handler(input, services: Services & { principal?: Principal }) {
      const by = services.principal?.name ?? 'terminal';
      return workplanOf(services).run('accept', callFor({ ...input, by }, services));
    },
  }),
  'plan.protect': defineOperation({
    input: z.strictObject(protectionFields),
    isAudited: true,
    handler: (input, services: Services) =>
      workplanOf(services).run('protect', callFor(input, services)),
  }),
  'plan.recover': defineOperation({
    input: z.strictObject({ plan: nameField.optional() }),
    isAudited: true,
    handler: (input, services: Services) => workplanOf(services).run('recover', input.plan),
  }),
};

function workplanOf({ capabilities }: Services) {
  return required(capabilities, 'workplan');
}

function callFor<Input extends { project?: string }>(input: Input, services: Services) {
  const named = input.project
    ? toProject(findServedProject(input.project, services.projects))
    : undefined;
  return workplanOf(services).personCall(
    input,
    named,
    services.projects.registry.store.active.map(toProject),
  );
}
