import { writeFileSync } from 'node:fs';
import { HubError } from '@repohub/core';
import { Checkout } from '@repohub/core/git';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import {
  assertReadsOrRefuses,
  damagedBytes,
  damagedJson,
} from '../../../../test/support/fuzzing.ts';
import { CHECKLIST, checkReport, PYTEST_REPORT } from '../../../../test/support/reports.ts';
import { Sandbox } from '../../../../test/support/sandbox.ts';
import { readChecklist } from './checklist.ts';
import { readReport } from './read-report.ts';

const root = new Sandbox().folder();
const time = '2026-01-31T09:00:00Z';
const REPORT = JSON.parse(checkReport({ started_at: time, finished_at: time, subject: {} }));

it('reads a damaged report, or refuses it with a code', async () => {
  const read = (content) => {
    writeFileSync(`${root}/report`, content);
    expect(readReport({ root }, 'report', 1e6).startedAt).not.toBeNaN();
  };
  const reports = fc.oneof(damagedJson(REPORT), damagedBytes(PYTEST_REPORT));
  await assertReadsOrRefuses(reports, read, HubError);
});

it('reads a damaged checklist, or refuses it with a code', async () => {
  const read = (content) => {
    writeFileSync(`${root}/checklist`, content);
    return readChecklist({ root }, new Checkout(root, Date.now() + 60_000), 'checklist');
  };
  const selfHolding = CHECKLIST.replace('[default, 20]', '&list [*list]');
  const checklists = fc.oneof(damagedJson(parse(CHECKLIST)), damagedBytes(CHECKLIST, selfHolding));
  await assertReadsOrRefuses(checklists, read, HubError, 30);
});
