import { toolsOf } from '../apps/daemon/src/tools.ts';
import type { Scope, Tool } from '../packages/core/src/index.ts';

/** Every tool, with no service behind it: its definition can be read, but it cannot be called. */
export function toolDefinitions(): Promise<Tool[]> {
  const anyService: never = new Proxy({}, { get: () => anyService }) as never;
  return toolsOf(anyService, anyService);
}

/** The names of the tools that a token with only that scope is shown, in their order. */
export async function toolNames(scope: Scope): Promise<string[]> {
  return (await toolDefinitions()).filter((tool) => tool.scope === scope).map(({ name }) => name);
}
