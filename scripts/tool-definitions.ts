import { type Capabilities, toolsOf } from '../apps/daemon/src/tools.ts';
import type { Tool } from '../packages/core/src/index.ts';

/** Every tool, with no service behind it: its definition can be read, but it cannot be called. */
export function toolDefinitions(): Promise<Tool[]> {
  const capabilities = { search: {}, records: {}, runner: {}, workplan: {} } as Capabilities;
  return toolsOf(capabilities, {} as never);
}
