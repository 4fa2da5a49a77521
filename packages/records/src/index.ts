/**
 * Memos, checkpoints and verification evidence. A write is acknowledged only once it is on the disk,
 * no revision is ever changed, and whether a record still holds is judged each time it is read.
 */
export { RecordService } from './record-service.ts';
export type * from './replies.ts';
