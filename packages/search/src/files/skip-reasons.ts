/** Why an entry is left out although the caller's globs did not ask for that. */
export type SkipReason =
  'ignored' | 'hidden' | 'generated' | 'vendor' | 'links' | 'special' | 'other_projects';

/** The argument that brings each kind of skipped entry into a search. */
export const WIDENING_ARGUMENTS: Partial<Record<SkipReason, string>> = {
  ignored: 'ignored=include',
  hidden: 'hidden=true',
  generated: 'generated=include',
  vendor: 'vendor=include',
};
