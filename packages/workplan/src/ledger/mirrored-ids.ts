import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { plural } from '@repohub/core';
import { PLAN_ID_SHAPE } from '../rules/events.ts';

export function mirrorsIn(stateDirectory: string): string {
  return path.join(stateDirectory, 'plans');
}

export function mirroredIds(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).filter((name) => PLAN_ID_SHAPE.test(name)) : [];
}

/** A sentence to add to "there is no plan", or nothing. */
export function recoveryAdvice(folder: string, storedIds: string[]): string {
  const stored = new Set(storedIds);
  const lost = mirroredIds(folder).filter((id) => !stored.has(id)).length;
  if (lost === 0) return '';
  return ` The hub's database has lost ${plural(lost, 'plan')}; a person can run repohub plan recover.`;
}
