/**
 * Memos, checkpoints and verification evidence. A write is acknowledged only once it is on the disk,
 * no revision is ever changed, and whether a record still holds is judged each time it is read.
 */

export type { RecordsReply } from './query/query-tool.ts';
export { RecordService } from './record-service.ts';
export type { BackupReply } from './rendering/index.ts';
export type { AnchorReport, RecordItem } from './views/record-item.ts';
export type { WriteReply } from './writing/write-tool.ts';
