import { CHECKLIST, checkReport } from '../reports.ts';
import {
  calling,
  fillWithFiles,
  type LimitCase,
  type LimitCases,
  numbered,
  type Site,
} from './limit-case.ts';

type Input = Parameters<typeof calling>[1];
type Options = Parameters<typeof calling>[2];

function writingMemo(inputFor: Input, options?: Options): LimitCase {
  const memo: Input = (size, site) => ({ mode: 'create', content: 'a', ...inputFor(size, site) });
  return calling('memo_write', memo, options);
}

function importing(
  filesFor: (size: number, site: Site) => { report?: string; checklist?: string },
  options?: Options,
): LimitCase {
  const input: Input = (size, site) => {
    const { report = checkReport(), checklist = CHECKLIST } = filesFor(size, site);
    return {
      checklist_path: site.write('unit.yaml', checklist),
      path: site.write('data/report', report),
      configuration: 'default',
      time_limit_ms: 30_000,
    };
  };
  return calling('check_report_import', input, options);
}

function passedChecks(count: number): string {
  const checks = numbered(count).map((id) => ({ id, status: 'passed' }));
  return checkReport({ checks, counts: { passed: count, failed: 0, unknown: 0 } });
}

function nestedSuites(levels: number): string {
  return `${'<testsuite>'.repeat(levels - 1)}<testcase/>${'</testsuite>'.repeat(levels - 1)}`;
}

const HOST = { alias: 'a', role: 'a', os: 'a', tier: 'test', confirmed_at: '2026-01-31T09:00:00Z' };

export const recordCases: LimitCases = {
  "A query's length": calling('project_records', (bytes) => ({ query: 'a'.repeat(bytes) })),
  "A query's words": calling('project_records', (count) => ({ query: numbered(count).join(' ') })),
  "A memo's title": writingMemo((length) => ({ title: 'é'.repeat(length) })),
  "A memo's summary": writingMemo((length) => ({ summary: 'é'.repeat(length) })),
  "A record's text fields together": writingMemo((bytes) => ({ content: 'a'.repeat(bytes) }), {
    isOnlyRefused: true,
  }),
  "Entries of a record's lists together": calling('checkpoint_write', (count) => ({
    mode: 'create',
    goal: 'a',
    risks: numbered(count - 1),
    remaining_checks: ['a'],
  })),
  "One entry of a record's list": writingMemo((bytes) => ({ evidence_refs: ['a'.repeat(bytes)] })),
  "A host's services, or its paths": writingMemo((count) => ({
    invalidation_condition: 'It moves',
    host: { ...HOST, services: numbered(count), paths: [] },
  })),
  // JSON doubles each quote, so the text itself is within its own limit.
  "A record's payload as JSON": writingMemo((bytes) => ({ content: '"'.repeat(bytes / 2 - 20) }), {
    isOnlyRefused: true,
  }),
  "A memo's anchors": writingMemo((count) => ({ anchors: Array(count).fill('a.txt') })),
  'A file that an anchor cites': writingMemo((bytes, site) => ({
    anchors: [site.write('data/cited', '', bytes)],
  })),
  'The lines that an anchor cites': writingMemo((bytes, site) => ({
    anchors: [`${site.write('data/cited', `${'a'.repeat(bytes - 1)}\n`)}:1`],
  })),
  'A report': importing((bytes) => ({ report: checkReport().padEnd(bytes) })),
  'Nesting of a JUnit report': importing((levels) => ({ report: nestedSuites(levels) })),
  'Checks in a `check-report.v1`': importing((count) => ({ report: passedChecks(count) })),
  'A checklist': importing((bytes) => ({ checklist: `${CHECKLIST}#`.padEnd(bytes) })),
  'Nesting of a checklist': importing((levels) => ({ checklist: '- '.repeat(levels) }), {
    isOnlyRefused: true,
  }),
  'Uses of YAML aliases in a checklist': importing((count) => ({
    checklist: CHECKLIST.replace('src/**', `&all src/**${', *all'.repeat(count)}`),
  })),
  'Files that a checklist covers': importing(
    (count, site) => {
      fillWithFiles(`${site.root}/data/many`, count);
      return { checklist: CHECKLIST.replace('src/**, package.json', 'data/many') };
    },
    { isOnlyRefused: true, isLarge: true },
  ),
};
