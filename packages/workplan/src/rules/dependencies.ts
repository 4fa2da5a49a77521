import { HubError, nameSome } from '@repohub/core';
import { indexOfTask, noSuchTask, openAmong, type Plan, taskIdAt } from './plan.ts';

const MAX_NAMED = 30;

/** The ids in their one spelling, each once. `count` is how many tasks there will be. */
export function spelledIds(ids: string[], count: number): string[] {
  const indexes = ids.map((id) => {
    const index = indexOfTask(id);
    if (index < 0 || index >= count) throw noSuchTask(id, count);
    return index;
  });
  return [...new Set(indexes)].map(taskIdAt);
}

/** Refuses a cycle that can be reached from `starts`. It keeps its own stack, for chains are long. */
export function refuseCycles(starts: string[], dependenciesOf: (id: string) => string[]): void {
  const cleared = new Set<string>();
  const trail = new Set<string>();
  const stack = [{ id: '', unvisited: [...starts].reverse() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const id = top.unvisited.pop();
    if (id === undefined) {
      cleared.add(top.id);
      trail.delete(top.id);
      stack.pop();
    } else if (trail.has(id)) {
      const ids = [...trail];
      throw cycleError([...ids.slice(ids.indexOf(id)), id]);
    } else if (!cleared.has(id)) {
      trail.add(id);
      stack.push({ id, unvisited: [...dependenciesOf(id)] });
    }
  }
}

function cycleError(cycle: string[]): HubError {
  const half = MAX_NAMED / 2;
  const named =
    cycle.length > MAX_NAMED ? [...cycle.slice(0, half), '…', ...cycle.slice(-half)] : cycle;
  const message = `These tasks would wait for each other: ${named.join(' -> ')}. Remove one of the edges.`;
  return new HubError('DEPENDENCY_CYCLE', message, { cycle: named });
}

export function requireDependenciesMet(plan: Plan, id: string, dependsOn: string[]): void {
  const open = openAmong(plan, dependsOn);
  if (open.length === 0) return;
  throw new HubError(
    'DEPENDENCY_INCOMPLETE',
    `${id} waits for ${nameSome(open)}. Complete or cancel that first, or take it out of dependsOn.`,
    { waitingFor: open.slice(0, MAX_NAMED) },
  );
}
