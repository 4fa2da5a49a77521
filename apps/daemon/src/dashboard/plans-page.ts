/** The list of plans, and the review of one. */

import * as z from 'zod';
import { required } from '../capabilities.ts';
import { defineOperation } from '../define-operation.ts';
import { acceptanceFields, protectionFields } from '../plan-operations.ts';
import {
  APPROVING,
  type PageContext,
  pageFields,
  projectNamed,
  projectsOf,
  text,
} from './page-context.ts';

/** `base` is a branch, from whose merge base the plan is judged. */
const planFields = { planID: text, base: text.optional() };

export const plansPage = {
  plans: defineOperation({
    input: z.strictObject({
      project: text.optional(),
      status: z.enum(['active', 'completed', 'abandoned']).optional(),
      text: text.optional(),
      ...pageFields,
    }),
    handler: (input, context: PageContext) =>
      workplanOf(context).run('cards', callFor(input, context)),
  }),
  plan: defineOperation({
    input: z.strictObject(planFields),
    handler: (input, context: PageContext) =>
      workplanOf(context).run('review', callFor(input, context)),
  }),
  claim: defineOperation({
    input: z.strictObject({ planID: text, taskID: text }),
    handler: (input, context: PageContext) =>
      workplanOf(context).run('reviewClaim', callFor(input, context)),
  }),
  diff: defineOperation({
    input: z.strictObject({ ...planFields, taskID: text.optional(), path: text }),
    handler: (input, context: PageContext) =>
      workplanOf(context).run('diff', callFor(input, context)),
  }),
  accept: defineOperation({
    input: z.strictObject({ project: text, ...planFields, ...acceptanceFields }),
    scopes: APPROVING,
    isAudited: true,
    async handler(input, context: PageContext) {
      const acceptance = { ...input, by: context.caller.principal.name };
      await workplanOf(context).run('accept', callFor(acceptance, context));
      return {};
    },
  }),
  protect: defineOperation({
    input: z.strictObject(protectionFields),
    scopes: APPROVING,
    isAudited: true,
    handler: (input, context: PageContext) =>
      workplanOf(context).run('protect', callFor(input, context)),
  }),
};

function workplanOf({ services }: PageContext) {
  return required(services.capabilities, 'workplan');
}

function callFor<Input extends { project?: string; planID?: string }>(
  input: Input,
  context: PageContext,
) {
  const named = input.project ? projectNamed(context, input.project) : undefined;
  return workplanOf(context).personCall(input, named, projectsOf(context));
}
