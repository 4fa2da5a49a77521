import path from 'node:path';
import { stateFiles } from '@repohub/core/hub';
import { AUDIT_KINDS } from '@repohub/daemon/activity/audit-log';
import { type AuditQuery, readAudit } from '@repohub/daemon/activity/read-audit';
import { type Command, Option } from 'commander';
import { addCommand, jsonOption, onRun, wholeNumber } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { printResult, table } from '../output.ts';

const DEFAULT_LIMIT = 50;

export function addAuditCommand(program: Command): void {
  const audit = addCommand(
    program,
    'audit',
    'show who called, approved and changed what',
    'audit --kind approval change --days 7',
  )
    .addOption(new Option('--kind <kinds...>', 'only entries of these kinds').choices(AUDIT_KINDS))
    .option('--who <name>', 'only those of a token or a person')
    .option('-p, --project <alias>', 'only those about a project')
    .option('--days <number>', 'only the last days (UTC), today included', wholeNumber(36_500))
    .option(
      '--limit <number>',
      `how many of the latest to show (default: ${DEFAULT_LIMIT})`,
      wholeNumber(100_000),
    )
    .addOption(jsonOption());
  onRun<Partial<AuditQuery> & { kind?: string[] }>(audit, async (options) => {
    const { kind: kinds, who, project, days, limit } = options;
    const folder = path.join(new HubClient(options).directory, stateFiles.audit);
    const entries = await readAudit(folder, {
      kinds,
      who,
      project,
      days,
      limit: limit || DEFAULT_LIMIT,
    });
    const rows = entries.map((entry) => [
      entry.at.slice(0, 19),
      entry.who,
      entry.action,
      entry.project ?? '',
      entry.outcome,
      entry.subject ?? '',
    ]);
    printResult(options, entries, () =>
      rows.length > 0
        ? table(['TIME (UTC)', 'WHO', 'ACTION', 'PROJECT', 'OUTCOME', 'SUBJECT'], rows)
        : 'No entry fits.',
    );
  });
}
