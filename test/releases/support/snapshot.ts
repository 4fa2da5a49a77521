import { readFileSync, writeFileSync } from 'node:fs';
import type { PublicInterface } from './compare.ts';
import { declaredInterface } from './declared-interface.ts';
import { observedInterface } from './observed-interface.ts';

const SNAPSHOT = new URL('../interface.json', import.meta.url);

export function releasedInterface(): PublicInterface {
  return JSON.parse(readFileSync(SNAPSHOT, 'utf8'));
}

/** `scratch` is an empty folder. */
export async function presentInterface(scratch: string): Promise<PublicInterface> {
  const declared = await declaredInterface();
  const observed = await observedInterface(scratch);
  const facts = Object.entries({ ...declared.facts, ...observed.facts }).map(([topic, list]) => [
    topic,
    [...new Set(list)].sort(),
  ]);
  const inputs = JSON.stringify({ ...declared.inputs, ...observed.inputs }, withoutProse);
  return { inputs: JSON.parse(inputs), facts: Object.fromEntries(facts) };
}

export function saveInterface(present: PublicInterface): void {
  writeFileSync(SNAPSHOT, `${JSON.stringify(present, null, 1)}\n`);
}

/** An argument that is named `description` has a schema, not a text. */
function withoutProse(key: string, value: unknown): unknown {
  const isProse = ['description', '$schema'].includes(key) && typeof value === 'string';
  return isProse ? undefined : value;
}
