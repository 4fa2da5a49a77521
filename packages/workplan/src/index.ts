/**
 * Work plans. Events in SQLite are the only authority, each change is one of them, and whether a
 * completed task is proven is never stored: it is judged against the files each time it is read.
 */

import type { Capability } from '@repohub/core/capability';
import type { WorkplanNeeds } from './context.ts';
import { countPlans } from './ledger/plan-store.ts';
import type * as schema from './ledger/schema.ts';
import type { Workplan } from './workplan.ts';
import type { WorkplanService } from './workplan-service.ts';

export type { Recovered } from './ledger/recover.ts';
export type * from './pages/replies.ts';
export type * from './replies.ts';
export { WorkplanService } from './workplan-service.ts';

const STAYS_WITH_ITS_HUB =
  'Anyone can write an archive, so none carries proof or what a person decided.';
const FOLLOWS_ITS_PLAN = 'It names its plan, and no project.';

export const workplan: Capability<WorkplanService, WorkplanNeeds, Workplan, typeof schema> = {
  tools: async (service) => (await import('./workplan-tools.ts')).workplanTools(service),
  briefing: (service) => service,
  openState: async (resources, needs) =>
    (await import('./workplan.ts')).openWorkplan(resources, needs),
  tables: {
    plans: {
      archive: async () => (await import('./ledger/plans-part.ts')).plansPart,
      adoption: {
        count: (database, from) => ({ plans: countPlans(database, from.id) }),
        move: (state, from, to) => ({ plans: state.adopt(from, to) }),
      },
    },
    planEvents: { partOf: 'plans' },
    acceptances: { archive: STAYS_WITH_ITS_HUB, adoption: FOLLOWS_ITS_PLAN },
    provenPlans: { archive: STAYS_WITH_ITS_HUB, adoption: FOLLOWS_ITS_PLAN },
    protectedGlobs: {
      archive: STAYS_WITH_ITS_HUB,
      adoption: {
        count: () => ({}),
        move(state, from, to) {
          state.proofs.copyProtections(from.repositoryId, to.repositoryId);
          return {};
        },
      },
    },
    planSessions: {
      archive: 'An agent session does not outlast its hub.',
      adoption: 'An adopted plan has no owner until a session resumes it.',
    },
  },
};
