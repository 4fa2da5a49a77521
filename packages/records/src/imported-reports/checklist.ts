import { type Boundary, HubError, messageOf, printable, sha256Of } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { Globs } from '@repohub/core/file-sets';
import type { Checkout } from '@repohub/core/git';
import { yamlExcess } from '@repohub/core/yaml';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { conforming, unusable } from './report.ts';

export const MAX_CHECKLIST_BYTES = 64 * 1024;

/** In YAML, a configuration such as `20` is a number. */
const name = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string().min(1).max(128),
);

const checklistSchema = z.strictObject({
  schema_version: z.literal('verification-check.v1'),
  id: z.string().regex(/^[a-z0-9][a-z0-9._-]{0,127}$/),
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

export type Checklist = z.output<typeof checklistSchema> & { path: string; hash: string };

export async function readChecklist(
  boundary: Boundary,
  checkout: Checkout,
  given: string,
): Promise<Checklist> {
  const { path, bytes } = readProjectFile(boundary, given, 'checklist_path', MAX_CHECKLIST_BYTES);
  const text = bytes.toString();
  const excess = yamlExcess(text);
  if (excess) throw unusable(path, `it ${excess.cause}`);
  let document: unknown;
  try {
    // JSON is YAML too.
    document = parseYaml(text, { logLevel: 'error', prettyErrors: true });
  } catch (error) {
    throw unusable(path, messageOf(error).split(/:?\n/)[0] as string);
  }

  if (document === null) throw unusable(path, 'it is empty');
  const checklist = conforming(checklistSchema, document, path);
  checklist.applies_to.paths.forEach((glob, index) => {
    try {
      new Globs([glob], true);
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

async function requireTracked(checkout: Checkout, path: string): Promise<void> {
  const isTracked = !checkout.isInRepository || (await checkout.isTracked(path));
  if (isTracked === false) throw unusable(path, 'a checklist must be tracked by Git. Add it first');
  if (isTracked) return;
  const message = `Git could not say whether ${printable(path)} is tracked. ${checkout.problem ?? 'Check that git status works there.'}`;
  throw new HubError('backend_unavailable', message);
}
