import path from 'node:path';
import { pathField } from '@repohub/core';
import { z } from 'zod';
import type { Services } from '../services.ts';

export interface AdminOperation<Input extends z.ZodType = z.ZodType, Result = unknown> {
  input: Input;
  run(input: z.output<Input>, services: Services): Result;
}

export function operation<Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>, services: Services) => Result,
): AdminOperation<z.ZodObject<Shape>, Result> {
  return { input: z.strictObject(shape), run };
}

export const name = pathField.min(1);
export const absolutePath = pathField.refine(path.isAbsolute, 'must be an absolute path');
