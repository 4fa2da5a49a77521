import { createReadStream } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { parsedOrUndefined } from '@repohub/core';
import { type AuditEntry, auditFilesIn } from './audit-log.ts';
import { DAY_MS, dayOf } from './days.ts';

export interface AuditQuery extends Partial<Pick<AuditEntry, 'who' | 'project'>> {
  kinds?: string[];
  days?: number;
  limit: number;
}

/** The latest entries that fit, oldest first. */
export async function readAudit(
  folder: string,
  { days, limit, ...wanted }: AuditQuery,
): Promise<AuditEntry[]> {
  const firstDay = days ? dayOf(Date.now() - (days - 1) * DAY_MS) : '';
  let found: AuditEntry[] = [];
  for (const file of auditFilesIn(folder)) {
    if (found.length >= limit || path.basename(file) < firstDay) break;
    const ofDay: AuditEntry[] = [];
    for await (const line of createInterface({ input: createReadStream(file) })) {
      // A line can be cut, by a full disk or because it is being written.
      const entry = parsedOrUndefined(line) as AuditEntry | undefined;
      if (entry && fits(entry, wanted)) ofDay.push(entry);
      if (ofDay.length > 2 * limit) ofDay.splice(0, limit);
    }
    found = [...ofDay, ...found].slice(-limit);
  }
  return found;
}

function fits(entry: AuditEntry, { who, project, kinds }: Omit<AuditQuery, 'limit'>): boolean {
  const isInProject = !project || entry.project?.split(' ').includes(project) === true;
  return isInProject && (!who || entry.who === who) && (!kinds || kinds.includes(entry.kind));
}
