import type { RecordCall } from '../record-call.ts';
import { readRecords } from '../store/selections.ts';

const MAX_CANDIDATES = 1000;

export interface ReportQuery {
  checkId: string;
  capabilityId: string;
  configuration: string;
}

export interface PassedReport {
  id: string;
  reportHash: string;
}

/** The last report imported for a checklist, if it passed and still speaks for the files. */
export async function passedReport(
  call: RecordCall,
  { checkId, capabilityId, configuration }: ReportQuery,
): Promise<PassedReport | undefined> {
  const { store, project } = call;
  const filter = { kind: 'verification', configuration } as const;
  for (const record of readRecords(store, project, filter, MAX_CANDIDATES)) {
    const { fields } = record;
    if (fields.check_id !== checkId || fields.capability !== capabilityId) continue;
    if (fields.outcome !== 'passed') return undefined;
    const { validity } = await call.reports.judge(record, false);
    if (validity !== 'current') return undefined;
    return { id: record.id, reportHash: fields.report_hash };
  }
  return undefined;
}
