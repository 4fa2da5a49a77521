/**
 * Runs the commands that a catalog declares, and no others. Nothing starts without a person's
 * approval or the operator's trust, and each run leaves a receipt tied to the bytes that it ran on.
 */

import type { Capability } from '@repohub/core/capability';
import type { RunnerNeeds } from './context.ts';
import type { Runner } from './runner.ts';
import type { RunnerService } from './runner-service.ts';
import type * as schema from './schema.ts';

export type * from './catalog/replies.ts';
export { RunnerService } from './runner-service.ts';
export type * from './runs/replies.ts';
export type { ProjectPolicy, RunnerSettings } from './settings.ts';
export type { InspectInput } from './tool-arguments.ts';

const STAYS_WITH_ITS_HUB = 'It speaks only for the hub and the repository that it was made for.';

export const runner: Capability<RunnerService, RunnerNeeds, Runner, typeof schema> = {
  tools: async (service) => (await import('./runner-tools.ts')).runnerTools(service),
  briefing: (service) => service,
  openState: async (resources, needs) => (await import('./runner.ts')).openRunner(resources, needs),
  tables: {
    runs: {
      // An archive has a run's output, and never its row, so a restored run proves nothing.
      archive: async () => (await import('./runs/run-files-part.ts')).runFilesPart,
      adoption: {
        // Receipts are counted among the records.
        count: () => ({}),
        move({ runs }, from, to) {
          runs.move(from, to);
          return {};
        },
      },
    },
    approvals: { archive: STAYS_WITH_ITS_HUB, adoption: STAYS_WITH_ITS_HUB },
    approvedScripts: { archive: STAYS_WITH_ITS_HUB, adoption: STAYS_WITH_ITS_HUB },
    cacheEntries: { archive: STAYS_WITH_ITS_HUB, adoption: STAYS_WITH_ITS_HUB },
  },
};
