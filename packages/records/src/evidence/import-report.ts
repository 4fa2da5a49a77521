import { printable, type Warning } from '@repohub/core';
import type { ImportInput } from '../imported-reports/import-tool.ts';
import type { ImportedReport } from '../imported-reports/imported-report.ts';
import { fieldsOf } from '../payloads.ts';
import type { StoredRecord } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import { checkPayloadSize } from '../writing/budgets.ts';
import { commit, createRecord, type Written } from '../writing/transitions.ts';
import { type CoveredFiles, coverageOf } from './covered-files.ts';
import { cleanCommitOf, type Standing } from './evidence-judge.ts';

/** Many reports give their start in whole seconds. */
const START_PRECISION_MS = 1000;

export async function importReport(call: RecordCall, input: ImportInput): Promise<Written> {
  const { store, project, deadline } = call;
  const job = { project, input, deadline };
  const evidence = await call.resources.fileWork.run('readImportedReport', job, deadline);
  const fields = fieldsOf('verification', evidence.payload);
  const coverage = coverageOf(fields);
  const files = await call.evidence.filesOf(coverage);

  const testedCommit = cleanCommitOf(fields);
  const unseen = files.lastChangeUnseenByGit;
  const isUnseenNewer = unseen !== undefined && unseen.at > evidence.writtenAt;
  const standing =
    testedCommit && files.count > 0 && !isUnseenNewer
      ? await call.evidence.againstCommit(testedCommit, coverage)
      : standingByTimes(evidence, files);
  // Today's hashes may stand for the run only if these are the files that it ran on.
  const isOfTheseFiles = standing.validity === 'current';
  const payload = {
    ...evidence.payload,
    applies_to_hash: isOfTheseFiles ? files.digest : undefined,
    covers_untracked: unseen && true,
    import_note: standing.reason,
  };
  checkPayloadSize(payload);

  const { record, duplicate } = commit(call, () => {
    const earlier = store.imports.find(project.id, evidence.identity);
    if (earlier !== undefined) return { record: store.read(earlier), duplicate: true };
    const created = createRecord(call, {
      kind: 'verification',
      schemaVersion: 'verification-result.v1',
      source: 'imported',
      writerClass: 'importer',
      validity: standing.validity,
      payload,
      evidenceRefs: [`report:${fields.report_hash}`],
      anchors: [],
    });
    const fileHashes = isOfTheseFiles ? files.hashes : null;
    store.imports.add(created.key, { identity: evidence.identity, fileHashes });
    return { record: store.read(created.key), duplicate: false };
  });
  const warnings = await warningsOn(call, record, duplicate);
  if (files.count > 0 && files.idlePatterns.length > 0) {
    const message = `applies_to covers no file with ${files.idlePatterns.map(printable).join(', ')}. Check the spelling.`;
    warnings.push({ code: 'applies_to_unmatched', message });
  }
  return { record, duplicate, warnings };
}

/** Without a commit to compare with, only times can tie a report to the files. */
function standingByTimes(
  { writtenAt, startedAt, payload }: ImportedReport,
  files: CoveredFiles,
): Standing {
  const { lastFileChange: file, lastFolderChange: folder } = files;
  if (!file) return { validity: 'unknown', reason: "The checklist's applies_to covers no file." };
  if (file.at > writtenAt) {
    const reason = `${printable(file.path)} changed after the report was written.`;
    return { validity: 'stale', reason };
  }
  if (startedAt !== undefined && file.at > startedAt + START_PRECISION_MS) {
    const reason = `${printable(file.path)} is newer than the start that the report gives, so it may not have been tested as it is.`;
    // A checkout renews files' times too, and JUnit has no commit by which to settle the doubt.
    return { validity: payload.parser_revision === 'junit-xml' ? 'current' : 'unknown', reason };
  }
  if (folder && folder.at > writtenAt) {
    const reason = `Something was added to or removed from ${printable(folder.path)}/ between the report and its import.`;
    return { validity: 'current', reason };
  }
  return { validity: 'current' };
}

/** A receipt has only an id, so whatever falls short of a current pass is said here. */
async function warningsOn(
  call: RecordCall,
  record: StoredRecord,
  isDuplicate: boolean,
): Promise<Warning[]> {
  const { validity, reason } = await call.evidence.judge(record, true);
  const { outcome, counts } = fieldsOf('verification', record.payload);
  const warnings: Warning[] = [];
  if (outcome !== 'passed') {
    const message = `The outcome is ${outcome}: ${JSON.stringify(counts)}.`;
    warnings.push({ code: 'evidence_not_passed', message });
  }
  if (reason) {
    const code = validity === 'current' ? 'evidence_in_doubt' : `evidence_${validity}`;
    const advice = isDuplicate
      ? 'This very report was imported before; one from a new run must differ, as by its time.'
      : 'Run the check again, and import straight after.';
    warnings.push({ code, message: `${reason} ${advice}` });
  }
  return warnings;
}
