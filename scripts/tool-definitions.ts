import { toolsOf } from '../apps/daemon/src/tools.ts';
import type { Tool } from '../packages/core/src/index.ts';

/** Every tool, with no service behind it: its definition can be read, but it cannot be called. */
export function toolDefinitions(): Promise<Tool[]> {
  const anyService: never = new Proxy({}, { get: () => anyService }) as never;
  return toolsOf(anyService, anyService);
}
