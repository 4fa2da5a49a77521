/** What each page takes for granted, so that its examples can run as they are written. */

import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { profileSchema } from '../../../apps/daemon/src/settings/profile.ts';
import { settingsSchema } from '../../../apps/opencode-plugin/src/settings/schema.ts';
import { promptingClient } from '../../support/prompts.ts';
import { writeFiles } from '../../support/sandbox.ts';
import { parseOnly } from './command-line.ts';
import type { Reader } from './reader.ts';
import { entryAround, LINT_CHECK, SAMPLE_FILES, UNIT_CHECK } from './sample-files.ts';

type Step = (reader: Reader) => unknown;

export interface PageSetting {
  /** The tool whose arguments the page's JSON examples are, where they name none. */
  tool?: string;
  /** Checks an example that is neither a command nor a call, such as a manifest. It gets JSON without its comments. */
  check?: (reader: Reader, text: string) => unknown;
  /** What happens before the first example whose text or answer has these words. */
  before?: Record<string, Step>;
}

/** Commands that cannot run in a test, by their start, each with what covers it. */
export const NOT_RUN: Record<string, string> = {
  'npm install --global': 'npm run test:package',
  'cd ~/code/shop': 'the tutorial, in transcripts.test.ts',
  'repohub completion': 'test/e2e/completion.test.ts',
  'docker compose': 'npm run test:docker',
  'PROJECTS=~/code docker compose': 'npm run test:docker',
  'PROJECTS=~/code MIRRORS=': 'test/docker.test.ts, as far as it can without Docker',
  'apt-get download linux-source': 'the set-up of npm run bench',
  'tar xf deb/': 'the set-up of npm run bench',
  'REPOHUB_FUZZ=': 'npm run test:stress, which runs those files with fewer cases',
  'GOBIN=': 'the set-up of npm run bench',
  'npx vitest run --reporter=junit':
    "the reader's own tests; out/junit.xml stands for their report",
};

/** These would reach a service on the Internet. */
export const ONLY_PARSED = ['REPOHUB_EMBEDDINGS_KEY='];

async function succeeds(outcome: Promise<{ status: number; output: string }>): Promise<string> {
  const { status, output } = await outcome;
  expect(status, output).toBe(0);
  return output;
}

async function addProject(reader: Reader, alias: string): Promise<void> {
  await reader.hub.add(reader.repository(`code/${alias}`, SAMPLE_FILES));
}

async function saveMemo(reader: Reader): Promise<void> {
  await succeeds(reader.call('memo_write', { mode: 'create', content: 'Kept' }));
}

async function isValidEntry(reader: Reader, files: Record<string, string>): Promise<void> {
  writeFiles(reader.folder, files);
  const listed = await succeeds(reader.type('repohub catalog list --json'));
  const ids = Object.keys(files).map((file) => /(\w+)\.\w+$/.exec(file)?.[1]);
  for (const id of ids) expect(listed).toContain(`"id": "${id}"`);
}

const cloneAgain: Step = async (reader) => {
  mkdirSync(reader.at('old'));
  renameSync(reader.folder, reader.at('old/api'));
  await reader.hub.add(reader.at('old/api'), { alias: 'old-api' });
  await addProject(reader, 'api');
};

const proveThenEdit: Step = async (reader) => {
  writeFiles(reader.folder, { 'src/retry.ts': 'export const tries = 5;\n' });
  await succeeds(reader.type('repohub run unit'));
  await succeeds(reader.call('workplan_complete', { expectedRevision: 1, taskID: 'T-001' }));
  writeFiles(reader.folder, { 'src/retry.ts': 'export const tries = 50;\n' });
};

const provePlan: Step = async (reader) => {
  writeFiles(reader.folder, { ...UNIT_CHECK, 'src/retry.ts': 'export const tries = 5;\n' });
  const tasks = [{ title: 'Retry', checks: ['unit'] }];
  await succeeds(reader.call('workplan_create', { objective: 'Retry', tasks }));
  await succeeds(reader.type('repohub approve unit --always'));
  const completion = { expectedRevision: 1, taskID: 'T-001', run: true };
  await succeeds(reader.call('workplan_complete', completion));
};

const addRemote: Step = async (reader) => {
  const git = (...args: string[]): string => reader.sandbox.git(reader.folder, ...args);
  git('init', '--bare', reader.at('api.git'));
  git('remote', 'add', 'origin', reader.at('api.git'));
  git('config', 'user.name', 'Ann');
  git('config', 'user.email', 'ann@example.invalid');
  await saveMemo(reader);
};

export const PAGE_SETTINGS: Record<string, PageSetting> = {
  'docs/guides/review.md': { before: { 'plan --watch': provePlan } },
  'docs/guides/team-hub.md': {
    before: { 'service install': (reader) => writeFiles(reader.home, { 'repohub.yaml': '{}' }) },
  },
  'docs/guides/large-codebase.md': {
    before: { 'project add': (reader) => reader.repository('code/web', SAMPLE_FILES) },
  },
  'docs/backup.md': {
    before: {
      'memory export': async (reader) => {
        mkdirSync(reader.at('backups'));
        await saveMemo(reader);
      },
      'memory restore': async (reader) => {
        await succeeds(reader.type('repohub project remove api'));
        rmSync(reader.folder, { recursive: true });
        reader.repository('code/api', SAMPLE_FILES);
      },
      'project adopt': cloneAgain,
    },
  },
  'docs/cache.md': {
    check: (reader, text) => isValidEntry(reader, entryAround(parseYaml(text))),
  },
  'docs/calls.md': {
    async check(reader, text) {
      await addProject(reader, 'web');
      const { output } = await reader.call('project_records', { cwd: null });
      const { message: _, correlation_id: _id, ...fields } = JSON.parse(text);
      expect(JSON.parse(output)).toMatchObject(fields);
    },
  },
  'docs/connecting.md': {
    tool: 'repohub_read',
    check(_reader, text) {
      const { command, args } = JSON.parse(text).mcpServers.repohub;
      expect(command).toBe('repohub');
      parseOnly(args);
    },
    before: {
      '"describe"': async (reader) => {
        reader.client = await reader.hub.connect(undefined, undefined, '?tool_surface=toolbox.v1');
      },
    },
  },
  'docs/data.md': {
    tool: 'data_query',
    before: {
      read_path: async (reader) => {
        writeFiles(reader.home, { 'var/log/app.log': 'started\n' });
        const person = promptingClient(() => ({
          action: 'accept',
          content: { choice: 'session' },
        }));
        reader.client = await reader.hub.connect(undefined, person);
      },
    },
  },
  'docs/drafts.md': {
    check: (reader, text) => isValidEntry(reader, { 'catalog/unit.yaml': text }),
    before: {
      'catalog init': (reader) =>
        writeFiles(reader.folder, {
          'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
          'test/net.test.js': "require('node:test')('retries', () => {});\n",
        }),
      run_execute: (reader) => succeeds(reader.type('repohub approve test --always')),
    },
  },
  'docs/evidence.md': {
    check(reader, text) {
      // The import that follows reads it.
      writeFiles(reader.folder, { 'checks/unit.yaml': text });
      reader.sandbox.commit(reader.folder);
    },
  },
  'docs/history.md': { tool: 'workspace_search' },
  'docs/language-servers.md': {
    check: (_reader, text) => profileSchema('/').parse(parseYaml(text)),
  },
  'docs/opencode.md': {
    check: (_reader, text) => expect(JSON.parse(text)).toEqual(settingsSchema.parse({})),
  },
  'docs/operations.md': {
    before: { 'service install': (reader) => writeFiles(reader.home, { 'repohub.yaml': '{}' }) },
  },
  'docs/projects.md': {
    before: {
      'project move': (reader) => {
        mkdirSync(reader.at('work'));
        renameSync(reader.folder, reader.at('work/api'));
        reader.folder = reader.at('work/api');
      },
      'group add': async (reader) => {
        await reader.hub.add(reader.folder, { alias: 'api' });
        await addProject(reader, 'db');
      },
      catalog_root: async (reader) => {
        mkdirSync(reader.at('private-catalog'));
        reader.client = await reader.hub.connect(reader.hub.secret('admin-token'));
      },
    },
  },
  'docs/proof.md': { before: { 'plan report': provePlan } },
  'docs/records.md': {
    before: {
      'freshness=stale': (reader) => {
        const edited = `//\n//\n${SAMPLE_FILES['src/net.ts'].replace('= 3', '= 5')}`;
        writeFiles(reader.folder, { 'src/net.ts': edited });
      },
    },
  },
  'docs/remotes.md': {
    check: (_reader, text) => profileSchema('/').parse(parseYaml(text)),
  },
  'docs/sync.md': { before: { 'To send to': addRemote } },
  'docs/runner.md': {
    check: (reader, text) => isValidEntry(reader, { 'catalog/unit.yaml': text }),
    before: {
      'approve request-': async (reader) => {
        writeFiles(reader.folder, LINT_CHECK);
        await reader.call('runtime_access', { action: 'grant', capability_id: 'lint' });
      },
    },
  },
  'docs/runs.md': {
    before: {
      run_execute: async (reader) => {
        writeFiles(reader.folder, { ...UNIT_CHECK, 'src/retry.ts': 'export const tries = 5;\n' });
        await succeeds(reader.type('repohub approve unit --always'));
      },
    },
  },
  'docs/symbols.md': {
    async check(reader, text) {
      const { name, path, line } = JSON.parse(text);
      writeFiles(reader.folder, { 'tags.jsonl': text, [path]: `class ${name}\n`.repeat(line) });
      reader.client = await reader.hub.connect(reader.hub.secret('admin-token'));
      const index = { action: 'add', target: 'symbol_index', values: ['tags.jsonl'] };
      await succeeds(reader.call('runtime_config', index));
      const found = reader.call('workspace_search', { mode: 'symbol', pattern: name });
      expect(await succeeds(found)).toContain(`${path}:${line}`);
    },
  },
  'docs/shared-plans.md': {
    before: { workplan_create: (reader) => writeFiles(reader.folder, UNIT_CHECK) },
  },
  'docs/workplan.md': {
    before: {
      workplan_create: (reader) => writeFiles(reader.folder, UNIT_CHECK),
      '"run":true': (reader) => succeeds(reader.type('repohub approve unit --always')),
      '(1 stale)': proveThenEdit,
      PLAN_NOT_FOUND: (reader) => {
        reader.session = 'after-a-restart';
      },
    },
  },
  'skills/repo-memory/SKILL.md': { tool: 'memo_write' },
};
