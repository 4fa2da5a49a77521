export const scopes = [
  'hub.read',
  'hub.records.write',
  'hub.reports.import',
  'hub.plan.write',
  'hub.run',
  'hub.elicit',
  'hub.export',
  'hub.admin',
] as const;

/** A permission that a token holds. No scope implies another. */
export type Scope = (typeof scopes)[number];
