import { type CitedFile, noteMemos } from '@repohub/core';
import type { SearchService } from '../../service/search-service.ts';

/** A session's text names a memo once, and again when its words or its freshness change. */
export function noteMemosOnce(
  { needs, reminders }: SearchService,
  files: CitedFile[],
  session: string | undefined,
): Promise<void> {
  return noteMemos(needs.memos, files, (memo) => reminders.isDue(session, memo));
}
