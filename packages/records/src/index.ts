/**
 * Memos, checkpoints and imported reports. A write is acknowledged only once it is on the disk, no
 * revision is ever changed, and whether a record still holds is judged each time it is read.
 */

import type { Capability } from '@repohub/core/capability';
import type { RecordService } from './record-service.ts';
import type { RecordNeeds, Records } from './records.ts';
import type * as schema from './store/schema.ts';
import { countRecords } from './store/selections.ts';

export type { BrowsedMemo } from './query/browse-memos.ts';
export type { RecordsReply } from './query/query-input.ts';
export { RecordService } from './record-service.ts';
export type { AnchorReport, RecordItem } from './views/record-item.ts';
export type { WriteReply } from './writing/write-inputs.ts';

export const records: Capability<RecordService, RecordNeeds, Records, typeof schema> = {
  tools: async (service) => (await import('./record-tools.ts')).recordTools(service),
  briefing: (service) => service,
  openState: async (resources, needs) =>
    (await import('./records.ts')).openRecords(resources, needs),
  tables: {
    records: {
      archive: async () => (await import('./archive/records-part.ts')).recordsPart,
      adoption: {
        count: (database, from, to) => ({
          records:
            countRecords(database, from.id, to.id) +
            countRecords(database, from.repositoryId, to.repositoryId),
        }),
        move: (state, from, to) => state.adopt(from, to),
      },
    },
    owners: { partOf: 'records' },
    revisions: { partOf: 'records' },
    citedTexts: { partOf: 'records' },
    citedPaths: { partOf: 'records' },
    reportImports: { partOf: 'records' },
  },
};
