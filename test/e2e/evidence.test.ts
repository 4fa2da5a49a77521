import { rmSync } from 'node:fs';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { waitUntilFilesSettle } from '../support/clock.ts';
import { codesOf, Records } from '../support/records.ts';
import {
  CHECKLIST,
  checkReport,
  mavenReport,
  PYTEST_REPORT,
  VITEST_REPORT,
} from '../support/reports.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const FILES = {
  'src/a.ts': 'one\n',
  'package.json': '{}',
  'README.md': 'x',
  '.gitignore': '*.pyc\n',
  'checks/unit.yaml': CHECKLIST,
};
const PASSING = mavenReport('Cart');
let hub;
let client;
let records;

beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});
beforeEach(async () => {
  records = new Records(client, await hub.add(sandbox.repository(FILES)));
});

function importFile(input = {}) {
  const names = {
    path: 'out/report',
    checklist_path: 'checks/unit.yaml',
    configuration: 'default',
  };
  return records.call('check_report_import', { ...names, response_view: 'full', ...input });
}
function importReport(report, input) {
  writeFiles(records.root, { 'out/report': report });
  return importFile(input);
}
const head = () => sandbox.git(records.root, 'rev-parse', 'HEAD').trim();
const cleanReport = () => checkReport({ subject: { git_commit: head(), dirty: false } });
const validityOf = async (id) => (await records.get(id)).validity;

describe('formats', () => {
  it("reads RepoPlane's report, keeps only ids and statuses, and marks it imported", async () => {
    const { record, warnings } = await importReport(cleanReport());
    expect(record).toMatchObject({
      kind: 'verification',
      source: 'imported',
      writer_class: 'importer',
      validity: 'current',
      payload: { check_id: 'unit', outcome: 'passed', capability: 'project.test' },
    });
    expect([record.payload.checks, warnings]).toEqual([[{ id: 'lint', status: 'passed' }], []]);
    expect(await records.ids({ mode: 'list', source: 'observed' })).toEqual([]);
  });

  it.each([
    [
      'Vitest',
      VITEST_REPORT,
      'failed',
      { passed: 1, failed: 2, skipped: 1 },
      'broken.test.ts::broken.test.ts',
    ],
    [
      'pytest',
      PYTEST_REPORT,
      'failed',
      { passed: 1, failed: 1, skipped: 1 },
      'test_cart::test_param[a<é]',
    ],
    ['Maven', PASSING, 'passed', { passed: 2, failed: 0, skipped: 0 }, 'Cart::adds'],
  ])("reads %s's JUnit XML", async (_name, report, outcome, counts, firstId) => {
    const reply = await importReport(report);
    expect(reply.record.payload).toMatchObject({ outcome, counts });
    expect(reply.record.payload.checks[0].id).toBe(firstId);
    expect(codesOf(reply)).toEqual(outcome === 'failed' ? ['evidence_not_passed'] : []);
  });

  it("reads Maven's folder of reports as one", async () => {
    writeFiles(records.root, {
      'out/TEST-Cart.xml': PASSING,
      'out/tax.xml': mavenReport('Tax'),
      'out/failsafe-summary.xml': '<failsafe-summary/>',
      'out/Cart.txt': 'Tests run: 2',
    });
    expect((await importFile({ path: 'out' })).record.payload.counts.passed).toBe(4);
  });

  it.each([
    ['a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['CR alone', (text) => text.replaceAll('\n', '\r')],
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['blank lines first', (text) => `\n\n${text}`],
  ])('reads files saved with %s', async (_name, save) => {
    writeFiles(records.root, { 'checks/unit.yaml': save(CHECKLIST) });
    for (const report of [PASSING, checkReport()]) {
      const { record } = await importReport(save(report), { configuration: 20 });
      expect(record.payload).toMatchObject({ outcome: 'passed', configuration: '20' });
    }
  });

  it.each([
    ['not_run', '<testsuite><testcase name="a"><skipped/></testcase></testsuite>'],
    ['not_run', '<testsuites tests="0"/>'],
    ['failed', '<testsuites errors="1"><testsuite><testcase name="a"/></testsuite></testsuites>'],
    ['unknown', checkReport({ status: 'partial', truncated: true })],
  ])('gives the outcome %s where nothing failed but nothing is shown', async (outcome, report) => {
    expect((await importReport(report)).record.payload.outcome).toBe(outcome);
  });

  it('counts every test of a large run, and keeps the failures', async () => {
    const passes = '<testcase name="ok"/>'.repeat(5000);
    const report = `<testsuite>${passes}<testcase name="last"><error/></testcase></testsuite>`;
    await expect(importReport(report, { byte_limit: 1000 })).rejects.toMatchObject({
      code: 'limit_exceeded',
    });
    const { counts, checks, checks_omitted } = (await importFile()).record.payload;
    expect([counts.passed, checks[0].id, checks.length + checks_omitted]).toEqual([
      5000,
      'last',
      5001,
    ]);
  });

  it.each([
    ['', /it is empty/],
    ['All tests passed', /neither JUnit XML nor/],
    [VITEST_REPORT.slice(0, 500), /not well-formed XML at line/],
    ['<html/>', /root is <html>/],
    ['<!DOCTYPE t [<!ENTITY a "b">]><testsuite name="&a;"/>', /entity/],
    [`<testsuite>${'<a>'.repeat(100)}`, /nests more than 64/],
    ['{"a"', /not JSON/],
    [
      checkReport({ counts: { passed: 2, failed: 0, unknown: 0 } }),
      /counts.passed is 2, but checks has 1/,
    ],
    [checkReport({ status: 'failed' }), /status failed does not agree/],
    [checkReport({ operation: 'guess' }), /operation must be one of/],
  ])('refuses report %#, saying why', async (report, message) => {
    await expect(importReport(report)).rejects.toMatchObject({
      code: 'report_invalid',
      message: expect.stringMatching(message),
      mutation_state: 'not_applied',
    });
  });

  it.each([
    ['numbers in quotes', 'revision: 1', 'revision: "1"'],
    ['yes for true', 'required: true', 'required: Yes'],
    ['a key with no value', 'required: true', 'required:'],
    ['an id of digits', 'id: unit', 'id: 2024'],
    ['an alias', /: 1$/gm, (_one, at) => (at < 100 ? ': &one 1' : ': *one')],
  ])('reads a checklist typed with %s', async (_what, from, to) => {
    writeFiles(records.root, { 'checks/unit.yaml': CHECKLIST.replace(from, to) });
    const { record } = await importReport(PASSING);
    expect(record.payload).toMatchObject({ outcome: 'passed', checklist_revision: 1 });
  });

  it('refuses a checklist that is untracked, misspelt or for other configurations', async () => {
    writeFiles(records.root, { 'new.yaml': CHECKLIST, 'out/report': PASSING });
    await expect(importFile({ checklist_path: 'new.yaml' })).rejects.toThrow(/tracked by Git/);
    await expect(importFile({ configuration: 'mac' })).rejects.toThrow(/"default", "20"/);
    await expect(importFile({ path: '../home' })).rejects.toMatchObject({
      code: 'workspace_escape',
    });
    for (const [from, to, message] of [
      ['required: true', 'requierd: true', /Unknown key "requierd". The nearest is "required"/],
      ['src/**', '../**', /applies_to.paths\[0\].*leads out/],
      ['package.json]', 'package.json', /unit.yaml cannot be used: line \d: /],
      ['revision: 1', 'revision: one', /line 3: revision/],
    ]) {
      writeFiles(records.root, { 'checks/unit.yaml': CHECKLIST.replace(from, to) });
      await expect(importFile()).rejects.toThrow(message);
    }
  });

  it('saves a repeated import once', async () => {
    const { id } = (await importReport(PASSING)).record;
    expect(await importFile()).toMatchObject({ duplicate: true, record: { id } });
    expect((await importFile({ configuration: '20' })).duplicate).toBe(false);
  });
});

describe('validity', () => {
  it.each([
    ['a commit', cleanReport],
    ['JUnit', () => PASSING],
  ])(
    'of a report with %s follows the files under applies_to, and no others',
    async (_name, report) => {
      const { id } = (await importReport(report())).record;
      writeFiles(records.root, { 'README.md': 'y', 'src/cache.pyc': '', 'src/a.ts': 'one\n' });
      sandbox.commit(records.root);
      expect(await validityOf(id)).toBe('current');

      writeFiles(records.root, { 'src/a.ts': 'two\n', 'src/deep/new.ts': '' });
      rmSync(`${records.root}/package.json`);
      expect(await records.get(id)).toMatchObject({
        validity: 'stale',
        validity_reason: 'Changed since the report: package.json, src/a.ts, src/deep/new.ts.',
      });
      expect((await records.query({ query: 'unit' })).items).toMatchObject([
        { id, validity: 'stale' },
      ]);
      expect(await records.ids({ mode: 'list', validity: 'current' })).toEqual([]);
      expect(await records.ids({ mode: 'list', validity: 'stale' })).toEqual([id]);

      sandbox.git(records.root, 'checkout', '.');
      sandbox.git(records.root, 'clean', '-fd', 'src');
      expect(await validityOf(id)).toBe('current');
    },
  );

  it('is stale from the start if a file changed between the run and the import', async () => {
    writeFiles(records.root, { 'out/report': PASSING });
    await waitUntilFilesSettle();
    writeFiles(records.root, { 'src/a.ts': 'two\n' });
    const reply = await importFile({ response_view: 'receipt' });
    expect(reply.warnings).toMatchObject([
      { code: 'evidence_stale', message: expect.stringContaining('src/a.ts') },
    ]);
    expect(await validityOf(reply.record.id)).toBe('stale');
  });

  it("of another commit's report depends on what differs from that commit", async () => {
    const [first, report] = [head(), cleanReport()];
    writeFiles(records.root, { 'src/a.ts': 'two\n' });
    sandbox.commit(records.root);
    const { record } = await importReport(report);
    expect(record.validity).toBe('stale');
    sandbox.git(records.root, 'checkout', first);
    expect(await validityOf(record.id)).toBe('current');

    const foreign = checkReport({ subject: { git_commit: 'a'.repeat(40), dirty: false } });
    expect((await importReport(foreign)).record.validity).toBe('stale');
  });

  it('says when the report began before the files were last written', async () => {
    const old = '2020-01-01T00:00:00Z';
    const subject = { git_commit: head(), dirty: true };
    expect((await importReport(checkReport({ started_at: old, subject }))).record.validity).toBe(
      'unknown',
    );
    const junit = await importReport(PASSING.replace('version="3.0"', `timestamp="${old}"`));
    expect(codesOf(junit)).toEqual(['evidence_in_doubt']);
    expect((await records.query({ query: 'junit' })).items[0].validity_reason).toMatch(
      /may not have been tested/,
    );
  });

  it('says when a file changed while the tests ran, or a folder went before the import', async () => {
    const slow = '<testsuite time="60"><testcase name="a"/></testsuite>';
    expect(codesOf(await importReport(slow))).toEqual(['evidence_in_doubt']);

    writeFiles(records.root, { 'src/one/a.ts': '', 'src/two/b.ts': '' });
    rmSync(`${records.root}/src/a.ts`);
    writeFiles(records.root, { 'out/report': PASSING });
    await waitUntilFilesSettle();
    rmSync(`${records.root}/src/two`, { recursive: true });
    expect((await importFile()).warnings[0].message).toMatch(/removed from src\//);
  });

  it("does not take a commit's word for a file that Git ignores", async () => {
    writeFiles(records.root, {
      'checks/unit.yaml': CHECKLIST.replace('package.json', 'a.pyc, scr/**'),
      'a.pyc': '1',
    });
    writeFiles(records.root, { 'out/report': cleanReport() });
    await waitUntilFilesSettle();
    writeFiles(records.root, { 'a.pyc': '2' });
    const reply = await importFile();
    expect([reply.record.validity, ...codesOf(reply)]).toEqual([
      'stale',
      'evidence_stale',
      'applies_to_unmatched',
    ]);
  });

  it('is stale once the checklist itself changes', async () => {
    const { id } = (await importReport(PASSING)).record;
    writeFiles(records.root, { 'checks/unit.yaml': CHECKLIST.replace('checks: 1', 'checks: 50') });
    expect((await records.get(id)).validity_reason).toBe(
      'Changed since the report: checks/unit.yaml.',
    );
  });

  it('is unknown when applies_to covers nothing, and follows ignored files that it names', async () => {
    writeFiles(records.root, {
      'checks/unit.yaml': CHECKLIST.replace('src/**, package.json', 'gen/*.pyc'),
    });
    expect((await importReport(PASSING)).record.validity).toBe('unknown');
    writeFiles(records.root, { 'gen/a.pyc': '1' });
    const { record } = await importReport(mavenReport('Again'));
    writeFiles(records.root, { 'gen/a.pyc': '2' });
    expect([record.validity, await validityOf(record.id)]).toEqual(['current', 'stale']);
  });

  it.each([
    ['a folder without Git', () => sandbox.folder(FILES)],
    [
      "a repository's subfolder",
      () => {
        const top = sandbox.repository();
        writeFiles(`${top}/app`, FILES);
        sandbox.commit(top);
        return `${top}/app`;
      },
    ],
  ])('works in %s', async (_name, make) => {
    records = new Records(client, await hub.add(make()));
    const { record } = await importReport(PASSING);
    writeFiles(records.root, { 'src/a.ts': 'two\n' });
    expect([record.validity, await validityOf(record.id)]).toEqual(['current', 'stale']);
  });
});

it.each([
  [['app/[slug]/**'], 'app/[slug]/page.tsx', 'app/other/page.tsx'],
  [['app/[user-id]/[[...rest]]'], 'app/[user-id]/[[...rest]]/page.tsx', 'app/other/page.tsx'],
  [['app/*.[ch]'], 'app/a.h', 'app/a.o'],
  [['./app/{a,b}.ts'], 'app/b.ts', 'app/c.ts'],
  [['app', '!app/*.md'], 'app/a.ts', 'app/notes.md'],
])('gives %j one meaning in applies_to and in inputs', async (globs, covered, uncovered) => {
  writeFiles(records.root, {
    'checks/unit.yaml': CHECKLIST.replace('[src/**, package.json]', JSON.stringify(globs)),
    ...entry('unit', ['true'], { inputs: globs }),
    [covered]: '1',
    [uncovered]: '1',
  });
  await waitUntilFilesSettle();
  const { record } = await importReport(PASSING);
  const runs = new Runs(client, records.root);
  const fingerprint = async () => (await runs.prepare('unit')).plan.execution_fingerprint;
  const first = await fingerprint();
  writeFiles(records.root, { [uncovered]: '2' });
  expect([await validityOf(record.id), await fingerprint()]).toEqual(['current', first]);
  writeFiles(records.root, { [covered]: '2' });
  expect(await validityOf(record.id)).toBe('stale');
  expect(await fingerprint()).not.toBe(first);
});
