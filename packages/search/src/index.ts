/**
 * Text, ranked and structural search over live projects. The text index only rules text out: every
 * line in an answer was read from the disk during that search. What the code index holds of a file
 * counts only until the file changes; then it is parsed again, or the answer names it as lagging.
 */
export { SearchService } from './search-service.ts';
export type { ModelSource, SearchSettings } from './settings.ts';
