export type * from './archive-part.ts';
