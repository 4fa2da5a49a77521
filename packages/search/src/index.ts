/**
 * Text, ranked and structural search over live projects. The text index only rules text out: every
 * line in an answer was read from the disk during that search. What the code index holds of a file
 * counts only until the file changes; then it is parsed again, or the answer names it as lagging.
 */
import type { Capability } from '@repohub/core/capability';
import type { SearchService } from './service/search-service.ts';

export type { ModelSource } from './code/embeddings/embedding-model.ts';
export type { SearchSettings } from './service/open-indexes.ts';
export { SearchService } from './service/search-service.ts';

export const search: Capability<SearchService> = {
  tools: async (service) => (await import('./tools.ts')).searchTools(service),
  briefing: (service) => service,
  openState: undefined,
  tables: {},
};
