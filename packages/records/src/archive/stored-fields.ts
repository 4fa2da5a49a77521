/** How the parts of a record are checked when they come from outside, in an archive or a sync. */
import { authorField } from '@repohub/core/archive';
import * as z from 'zod';
import { timeField } from '../input-rules.ts';
import { VERSION_LENGTH } from '../record.ts';

const MAX_REPLACED_VERSIONS = 100_000;

/** An id can become a folder's name. */
export const idField = z.string().regex(/^\w[\w-]{0,127}$/);

export const storedTime = timeField.transform((given) => new Date(given).toISOString());
const count = z.int().min(0);
const checksums = z.array(count).max(64);
const projectPath = z
  .string()
  .max(4096)
  .refine(
    (path) => !path.includes('\0') && path.split('/').every((name) => !/^\.{0,2}$/.test(name)),
    'must be a path inside a project',
  );

export const anchorSchema = z.strictObject({
  path: projectPath,
  lines: z
    .strictObject({
      start: count.min(1),
      end: count.min(1),
      above: checksums,
      below: checksums,
      twinAbove: count,
      twinBelow: count,
      copies: count,
      twins: count,
      ordinal: z.int().min(-1),
    })
    .refine(({ start, end }) => start <= end, 'must not end before it starts')
    .optional(),
  symbol: z.string().min(1).max(8192).optional(),
  link: projectPath.optional(),
  fileHash: z.string().max(64),
  textHash: z.string().max(64).optional(),
  origin: z.strictObject({
    worktree: idField,
    commit: z.string().max(64).optional(),
    branch: z.string().max(1024).optional(),
    time: z.number(),
    inode: z.string().max(64),
  }),
});

export const versionField = z
  .string()
  .length(VERSION_LENGTH)
  .regex(/^[0-9a-f]+$/);
export const versionsField = z.array(versionField).max(MAX_REPLACED_VERSIONS);

export const lineageSchema = z.strictObject({
  version: versionField,
  replaces: versionsField.optional(),
  rivals: z.array(count.min(1)).min(1).max(64).optional(),
  author: authorField.optional(),
  firstAuthor: authorField.optional(),
  isEditedHere: z.literal(true).optional(),
});
