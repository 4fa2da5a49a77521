/** Reading memos, and a person's word on one. */

import { HubError, type Project } from '@repohub/core';
import * as z from 'zod';
import { required } from '../capabilities.ts';
import { defineOperation } from '../define-operation.ts';
import {
  callTool,
  nextDeadline,
  type PageContext,
  pageFields,
  projectNamed,
  repositoriesOf,
  text,
} from './page-context.ts';

const memoFields = { project: text, id: text, expected_revision: z.int() };

export const memosPage = {
  memos: defineOperation({
    input: z.strictObject({
      project: text.optional(),
      query: text,
      isOnlyStale: z.boolean(),
      ...pageFields,
    }),
    handler: ({ project, ...input }, context: PageContext) =>
      browse(context, project ? [projectNamed(context, project)] : repositoriesOf(context), input),
  }),
  reconfirm: defineOperation({
    input: z.strictObject({ ...memoFields, anchorsKey: text }),
    isAudited: true,
    async handler({ anchorsKey, ...memo }, context: PageContext) {
      const byId = { query: memo.id, isOnlyStale: false, offset: 0, count: 1 };
      const { memos } = await browse(context, [projectNamed(context, memo.project)], byId);
      if (memos[0]?.anchorsKey !== anchorsKey) {
        const message =
          'The code has changed again since it was shown, so nothing was reconfirmed.';
        throw new HubError('source_changed', message);
      }
      await callTool(context, 'memo_write', { ...memo, mode: 'update', reconfirm: true });
      return {};
    },
  }),
  retire: defineOperation({
    input: z.strictObject(memoFields),
    isAudited: true,
    async handler(memo, context: PageContext) {
      await callTool(context, 'memo_write', { ...memo, mode: 'supersede' });
      return {};
    },
  }),
};

function browse(
  { services }: PageContext,
  projects: Project[],
  input: { query: string; isOnlyStale: boolean; offset: number; count: number },
) {
  const job = { projects, input, deadline: nextDeadline() };
  return required(services.capabilities, 'records').run('browseMemos', job);
}
