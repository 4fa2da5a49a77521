/**
 * Answers the questions that need no index: data queries, Git history and path facts. Each is read
 * from the disk or from Git during the call, in a thread that its deadline can stop.
 */
import type { Capability } from '@repohub/core/capability';
import type { InspectService } from './inspect-service.ts';

export { InspectService } from './inspect-service.ts';

export const inspect: Capability<InspectService> = {
  tools: async (service) => (await import('./tools.ts')).inspectTools(service),
  briefing: () => undefined,
  openState: undefined,
  tables: {},
};
