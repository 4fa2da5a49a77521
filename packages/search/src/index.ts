/**
 * Text search over live projects. The index only rules text out: every line in an answer was read
 * from the disk during that search, and a file the index does not hold is read whole.
 */
export { SearchService } from './search-service.ts';
export type { SearchSettings } from './settings.ts';
