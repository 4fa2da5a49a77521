/** The thread that parses reports, so that a deadline can stop it and no record has to wait. */

import { jsonBytes, type Project, preview, sha256Of } from '@repohub/core';
import { Checkout } from '@repohub/core/git';
import { serveJobs } from '@repohub/core/threads';
import { invalid } from '../input-rules.ts';
import type { Payload } from '../payloads.ts';
import type { ImportInput } from '../writing/write-inputs.ts';
import { type Checklist, readChecklist } from './checklist.ts';
import { readReport } from './read-report.ts';
import { countOf, type Report } from './report.ts';

const DEFAULT_REPORT_BYTES = 1_048_576;
const MAX_KEPT_CHECKS = 256;
const MAX_CHECK_ID_LENGTH = 256;
/** This leaves the rest of the payload room within its limit. */
const MAX_KEPT_CHECK_BYTES = 48 * 1024;

/** A report read against its checklist. */
export interface ImportedReport extends Pick<Report, 'writtenAt' | 'startedAt'> {
  payload: Payload<'verification'>;
  /** It is the same for every import of this report, checklist and configuration. */
  identity: string;
}

async function readImportedReport(job: {
  project: Project;
  input: ImportInput;
  deadline: number;
}): Promise<ImportedReport> {
  const { project, input, deadline } = job;
  const report = readReport(project, input.path, input.byte_limit || DEFAULT_REPORT_BYTES);
  const checklist = await readChecklist(
    project,
    new Checkout(project.root, deadline),
    input.checklist_path,
  );
  const { configuration } = input;
  if (!checklist.configurations.includes(configuration)) {
    const choices = checklist.configurations.map((name) => JSON.stringify(name)).join(', ');
    throw invalid(`configuration must be one of the checklist's: ${choices}.`);
  }

  const checks = checksToKeep(report.checks);
  const payload: Payload<'verification'> = {
    check_id: checklist.id,
    outcome: outcomeOf(report, checklist),
    ...report.extras,
    checks,
    checks_omitted: report.checks.length - checks.length || undefined,
    truncated: report.isTruncated,
    subject: report.subject,
    configuration,
    capability: checklist.capability,
    required: checklist.required,
    applies_to: checklist.applies_to.paths,
    checklist_path: checklist.path,
    checklist_revision: checklist.revision,
    checklist_hash: checklist.hash,
    source_path: report.path,
    report_hash: report.hash,
    parser_revision: report.parser,
    raw_storage: 'hash_only',
  };
  const identity = sha256Of([report.hash, checklist.hash, configuration].join('\0'));
  return { payload, identity, writtenAt: report.writtenAt, startedAt: report.startedAt };
}

function outcomeOf({ checks, isTruncated }: Report, { success }: Checklist): string {
  if (isTruncated || countOf(checks, 'unknown') > 0) return 'unknown';
  if (countOf(checks, 'failed') > 0) return 'failed';
  return countOf(checks, 'passed') < success.minimum_executed_checks ? 'not_run' : 'passed';
}

/** Where not all fit, the failures are the ones to keep. */
function checksToKeep(checks: Report['checks']): Report['checks'] {
  const fitting = (ordered: Report['checks']): Report['checks'] => {
    let bytes = 0;
    return ordered
      .slice(0, MAX_KEPT_CHECKS)
      .map(({ id, status }) => ({ id: preview(id, MAX_CHECK_ID_LENGTH), status }))
      .filter((check) => {
        bytes += jsonBytes(check);
        return bytes <= MAX_KEPT_CHECK_BYTES;
      });
  };
  const inOrder = fitting(checks);
  if (inOrder.length === checks.length) return inOrder;
  const failed = checks.filter((check) => check.status === 'failed');
  return fitting(failed.concat(checks.filter((check) => check.status !== 'failed')));
}

const jobs = { readReport: readImportedReport };

export type ReportJobs = typeof jobs;
export default serveJobs(jobs);
