import { type Boundary, HubError, messageOf, printable, sha256Of } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { DeclarationError, declarationParser } from '@repohub/core/declaration';
import { Globs } from '@repohub/core/file-sets';
import type { Checkout } from '@repohub/core/git';
import * as z from 'zod';
import { unusable } from './report.ts';

export const MAX_CHECKLIST_BYTES = 64 * 1024;

const name = z.string().min(1).max(128);

const checklistSchema = z.strictObject({
  schema_version: z.enum(['verification-check.v1']),
  id: z
    .string()
    .regex(
      /^[a-z0-9][a-z0-9._-]{0,127}$/,
      'must be lower-case letters, digits, dots, dashes and underscores, up to 128',
    ),
  revision: z.int().min(1),
  applies_to: z.strictObject({ paths: z.array(z.string().min(1).max(1024)).min(1).max(128) }),
  required: z.boolean().default(false),
  capability: name,
  configurations: z.array(name).min(1).max(64),
  success: z.strictObject({
    report_required: z.boolean().optional(),
    minimum_executed_checks: z.int().min(1),
  }),
});

const parseDeclaration = declarationParser({
  schema: checklistSchema,
  expectation: 'It is empty, or no mapping with schema_version, id and applies_to.',
  maxAliases: 100,
});

export type Checklist = z.output<typeof checklistSchema> & { path: string; hash: string };

export async function readChecklist(
  boundary: Boundary,
  checkout: Checkout,
  given: string,
): Promise<Checklist> {
  const { path, bytes } = readProjectFile(boundary, given, 'checklist_path', MAX_CHECKLIST_BYTES);
  const checklist = parseChecklist(bytes.toString(), path);
  checklist.applies_to.paths.forEach((glob, index) => {
    try {
      new Globs([glob]);
    } catch (error) {
      throw unusable(
        path,
        `applies_to.paths[${index}] is no glob of the project: ${messageOf(error)}`,
      );
    }
  });
  await requireTracked(checkout, path);
  return { ...checklist, path, hash: sha256Of(bytes) };
}

function parseChecklist(text: string, path: string): z.output<typeof checklistSchema> {
  try {
    return parseDeclaration(text).value;
  } catch (error) {
    if (!(error instanceof DeclarationError)) throw error;
    throw unusable(path, `line ${error.line}: ${error.message}`);
  }
}

async function requireTracked(checkout: Checkout, path: string): Promise<void> {
  const isTracked = !checkout.isInRepository || (await checkout.isTracked(path));
  if (isTracked === false) throw unusable(path, 'a checklist must be tracked by Git. Add it first');
  if (isTracked) return;
  const message = `Git could not say whether ${printable(path)} is tracked. ${checkout.problem ?? 'Check that git status works there.'}`;
  throw new HubError('backend_unavailable', message);
}
