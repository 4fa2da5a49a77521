import path from 'node:path';
import { pathField } from '@repohub/core';
import * as z from 'zod';
import type { Principal } from '../auth/principal.ts';
import type { ProjectRow } from '../projects/project-store.ts';
import type { Services } from '../services.ts';

export interface AdminOperation<Input extends z.ZodType = z.ZodType, Result = unknown> {
  input: Input;
  run(input: z.output<Input>, services: Services, principal: Principal | undefined): Result;
}

export function operation<Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  run: (
    input: z.output<z.ZodObject<Shape>>,
    services: Services,
    principal: Principal | undefined,
  ) => Result,
): AdminOperation<z.ZodObject<Shape>, Result> {
  return { input: z.strictObject(shape), run };
}

export const name = pathField.min(1);
export const absolutePath = pathField.refine(path.isAbsolute, 'must be an absolute path');

/** By its alias, or by any path in it. Its records can be exported even if its folder is gone. */
export function locate(project: string, { projects }: Services): ProjectRow {
  const atPath = path.isAbsolute(project) && projects.locator.locate(project, () => true);
  return atPath || projects.registry.named(project);
}

export function served(project: string, services: Services): ProjectRow {
  const row = locate(project, services);
  const problem = services.projects.registry.problemWith(row);
  if (problem) throw problem;
  return row;
}
