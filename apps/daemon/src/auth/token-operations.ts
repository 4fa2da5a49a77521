import type { Scope } from '@repohub/core';
import * as z from 'zod';
import { defineOperation, nameField } from '../define-operation.ts';
import { parseScope } from '../settings/scope-names.ts';
import type { ProjectNames } from './principal.ts';
import type { TokenStore } from './token-store.ts';

interface Context {
  tokens: TokenStore;
  projects: { registry: ProjectNames };
}

export interface TokenListing {
  name: string;
  scopes: Scope[];
  /** Null if it may reach every project. */
  projects: string[] | null;
  created_at: string;
  expires_at: string | null;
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
    async handler(input, { projects, tokens }: Context) {
      const repositoryIds = input.projects.map(
        (project) => projects.registry.named(project).repositoryId,
      );
      const limit = repositoryIds.length > 0 ? repositoryIds : null;
      return {
        name: input.name,
        token: await tokens.create(
          input.name,
          input.scopes.map(parseScope),
          limit,
          input.expires_at,
        ),
        expires_at: input.expires_at,
      };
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
    handler: (_input, { projects, tokens }: Context): TokenListing[] =>
      tokens.list().map((row) => ({
        name: row.name,
        scopes: row.scopes,
        projects:
          row.repositoryIds?.map((id) => projects.registry.addedCheckoutOf(id)?.alias ?? id) ??
          null,
        created_at: row.createdAt,
        expires_at: row.expiresAt,
      })),
  }),
};
