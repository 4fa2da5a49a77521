import { archiveCases } from './archive-cases.ts';
import type { LimitCases } from './limit-case.ts';
import { recordCases } from './record-cases.ts';
import { planCases, runCases } from './run-cases.ts';
import { callCases, dataCases, searchCases } from './search-cases.ts';

export * from './limit-case.ts';
export * from './rate-cases.ts';
export * from './stated-limits.ts';

/** Those for a hub with no profile, in the order in which they must run. */
export const sizeCases: LimitCases = {
  ...callCases,
  ...searchCases,
  ...dataCases,
  ...recordCases,
  ...archiveCases,
  ...planCases,
  ...runCases,
};
