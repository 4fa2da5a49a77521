import path from 'node:path';
import { pathField, type Scope } from '@repohub/core';
import type * as z from 'zod';

/**
 * One HTTP operation for the command line, the dashboard or a host's plugin. Its name is its key in
 * a set. `Context` is what its handler needs, and a set that cannot give that does not compile.
 */
export interface Operation<Context, Input extends z.ZodType = z.ZodType, Result = unknown> {
  input: Input;
  /** The caller needs one of these, as well as the scope of the set. */
  scopes?: Scope[];
  /** Whether each call gets a line in the audit log. */
  isAudited?: boolean;
  handler: (input: z.output<Input>, context: Context) => Result;
}

export interface OperationSet<Context> {
  /** An operation's route is `POST {prefix}/{name}`. */
  prefix: string;
  /** Every operation of the set needs it. */
  scope: Scope;
  // biome-ignore lint/suspicious/noExplicitAny: each operation has an input of its own
  operations: Record<string, Operation<Context, any>>;
}

export function defineOperation<Context, Input extends z.ZodType, Result>(
  operation: Operation<Context, Input, Result>,
): Operation<Context, Input, Result> {
  return operation;
}

export const nameField = pathField.min(1);
export const absolutePathField = pathField.refine(path.isAbsolute, 'must be an absolute path');
