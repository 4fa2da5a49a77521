import * as z from 'zod';
import { defineOperation, nameField } from '../define-operation.ts';
import { parseScope } from '../settings/scope-names.ts';
import { idOfRemote, type ProjectNames } from './principal.ts';
import type { TokenStore } from './token-store.ts';

interface Context {
  tokens: TokenStore;
  projects: { registry: ProjectNames };
}

const names = z.array(nameField).max(1000);

export const tokenOperations = {
  'token.create': defineOperation({
    input: z.strictObject({
      name: nameField,
      scopes: names.min(1),
      projects: names,
      expires_at: z.iso.datetime().optional(),
    }),
    isAudited: true,
    async handler({ name, scopes, projects: aliases, expires_at }, { projects, tokens }: Context) {
      const { registry } = projects;
      const repositoryIds = aliases.map((alias) =>
        registry.remotes.includes(alias) ? idOfRemote(alias) : registry.named(alias).repositoryId,
      );
      const limit = repositoryIds.length > 0 ? repositoryIds : null;
      const token = await tokens.create(name, scopes.map(parseScope), limit, expires_at);
      return { name, token, expires_at };
    },
  }),
  'token.revoke': defineOperation({
    input: z.strictObject({ name: nameField }),
    isAudited: true,
    handler: async ({ name }, { tokens }: Context) => ({
      name,
      renewed_in: await tokens.revoke(name),
    }),
  }),
  'token.list': defineOperation({
    input: z.strictObject({}),
    handler: (_input, { projects, tokens }: Context) =>
      tokens.list().map((row) => ({
        name: row.name,
        scopes: row.scopes,
        /** Null if it may reach every project. */
        projects:
          row.repositoryIds?.map((id) => projects.registry.addedCheckoutOf(id)?.alias ?? id) ??
          null,
        created_at: row.createdAt,
        expires_at: row.expiresAt,
      })),
  }),
};
