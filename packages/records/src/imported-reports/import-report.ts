import { posix } from 'node:path';
import { isInside, printable, type Warning } from '@repohub/core';
import { type FileSet, filesIn, Globs, stampAt } from '@repohub/core/file-sets';
import { statIfPresent } from '@repohub/core/files';
import { checkPayloadSize } from '../input-rules.ts';
import { fieldsOf } from '../payloads.ts';
import type { StoredRecord } from '../record.ts';
import type { RecordCall } from '../record-call.ts';
import { createRecord, type Written } from '../writing/transitions.ts';
import type { ImportInput } from '../writing/write-inputs.ts';
import { cleanCommitOf, fileHashesOf, fileSetOf, type JudgedValidity } from './report-judge.ts';
import type { ImportedReport } from './report-thread.ts';

/** Many reports give their start in whole seconds. */
const START_PRECISION_MS = 1000;

/** When a file or folder was last changed, in epoch ms. */
interface Change {
  path: string;
  at: number;
}

export async function importReport(call: RecordCall, input: ImportInput): Promise<Written> {
  const { store, project, deadline } = call;
  const job = { project, input, deadline };
  const report = await call.resources.reportThread.run('readReport', job, deadline);
  const fields = fieldsOf('verification', report.payload);
  const set = fileSetOf(project.root, fields);
  const files = await call.files.snapshotOf(set);
  const changes = filesIn(files.list).map(({ path }, at) => ({
    path,
    at: stampAt(files, at).ctimeMs,
  }));

  // A commit says nothing of ignored files, or of those in submodules.
  const seenByGit = new Set(await call.checkout.entries());
  const unseen = latestOf(changes.filter(({ path }) => !seenByGit.has(path)));
  const isUnseenNewer = unseen !== undefined && unseen.at > report.writtenAt;
  const testedCommit = cleanCommitOf(fields);
  const judged =
    testedCommit && files.count > 0 && !isUnseenNewer
      ? await call.reports.againstCommit(testedCommit, set)
      : judgeByTimes(report, latestOf(changes), latestOf(folderChanges(set, changes)));
  // Today's hashes may stand for the run only if these are the files that it ran on.
  const isOfTheseFiles = judged.validity === 'current';
  const payload = {
    ...report.payload,
    applies_to_hash: isOfTheseFiles ? files.digest : undefined,
    covers_untracked: unseen && true,
    import_note: judged.reason,
  };
  checkPayloadSize(payload);

  const { record, duplicate } = await call.transaction(() => {
    const earlier = store.imports.find(project.id, report.identity);
    if (earlier !== undefined) return { record: store.read(earlier), duplicate: true };
    const created = createRecord(call, {
      kind: 'verification',
      schemaVersion: 'verification-result.v1',
      source: 'imported',
      writerClass: 'importer',
      validity: judged.validity,
      payload,
      evidenceRefs: [`report:${fields.report_hash}`],
      anchors: [],
    });
    const fileHashes = isOfTheseFiles ? fileHashesOf(files) : null;
    store.imports.add(created.key, { identity: report.identity, fileHashes });
    return { record: store.read(created.key), duplicate: false };
  });
  const warnings = await warningsOn(call, record, duplicate);
  if (files.count > 0 && files.unmatchedGlobs.length > 0) {
    const message = `applies_to covers no file with ${files.unmatchedGlobs.map(printable).join(', ')}. Check the spelling.`;
    warnings.push({ code: 'applies_to_unmatched', message });
  }
  return { record, duplicate, warnings };
}

/** Without a commit to compare with, only times can tie a report to the files. */
function judgeByTimes(
  { writtenAt, startedAt, payload }: ImportedReport,
  file: Change | undefined,
  folder: Change | undefined,
): JudgedValidity {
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

/** Only a folder's time can show that a file was removed. These are the folders that could have held one. */
function folderChanges({ root, globs }: FileSet, files: Change[]): Change[] {
  const folders = new Set<string>();
  for (const { path } of files) {
    for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder)) {
      folders.add(folder);
    }
  }
  const { included } = new Globs(globs);
  return [...folders]
    .filter((folder) => included.some(({ base }) => isInside(`/${base}`, posix.join('/', folder))))
    .map((path) => ({ path, at: statIfPresent(`${root}/${path}`)?.mtimeMs ?? 0 }));
}

function latestOf(changes: Change[]): Change | undefined {
  let latest: Change | undefined;
  for (const change of changes) if (!latest || change.at > latest.at) latest = change;
  return latest;
}

/** A receipt has only an id, so whatever falls short of a current pass is said here. */
async function warningsOn(
  call: RecordCall,
  record: StoredRecord,
  isDuplicate: boolean,
): Promise<Warning[]> {
  const { validity, reason } = await call.reports.judge(record, true);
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
