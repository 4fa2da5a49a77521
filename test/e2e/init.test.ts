/** `test/docs/transcripts.test.ts` has the whole conversation of a first `repohub init`. */
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { claimStateDirectory } from '../../apps/daemon/src/state/claim-state.ts';
import { Newcomer } from '../support/newcomer.ts';
import { killAndWait } from '../support/processes.ts';
import { entry } from '../support/runs.ts';
import { Sandbox, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const FILES = {
  'package.json': JSON.stringify({ scripts: { test: 'node --test', lint: 'eslint .' } }),
  'src/a.js': '',
};
const read = (...parts) => readFileSync(path.join(...parts), 'utf8');

describe('with no hub', () => {
  function newcomer() {
    const person = new Newcomer(sandbox);
    const state = path.join(person.home, 'state');
    person.env.REPOHUB_STATE_DIR = state;
    writeFiles(person.home, { '.codex/config.toml': '' });
    return { person, state, root: sandbox.repository(FILES) };
  }

  it.each([
    ['without a terminal', 'repohub init', undefined, 2, 'so pass --yes'],
    ['after a no', 'repohub init', ['n'], 2, 'Nothing was changed. (approval_required)'],
    ['when the input ends', 'repohub init', [], 2, 'Nothing was changed.'],
    ['with --print', 'repohub init --print', ['y'], 0, 'Start the hub'],
  ])('says what it would write, and writes nothing %s', async (_, line, answers, status, words) => {
    const { person, state, root } = newcomer();
    const outcome = await person.type(line, root, answers);
    expect(outcome).toEqual({ status, output: expect.stringContaining(words) });
    expect(outcome.output).toContain('change ~/.codex/config.toml');
    expect(outcome.output).toContain('create catalog/test.yaml: npm run test');
    expect([state, `${root}/catalog`, `${root}/.git/repohub`].filter(existsSync)).toEqual([]);
    expect(readdirSync(`${person.home}/.codex`)).toEqual(['config.toml']);
  });

  it('announces the download of a model, unless it is switched off', async () => {
    const { person, root } = newcomer();
    delete person.env.REPOHUB_EMBEDDINGS;
    const printed = async (flags) =>
      (await person.type(`repohub init --print ${flags}`, root)).output;
    expect(await printed('')).toContain('33 MB');
    expect(await printed('--embeddings off')).not.toContain('33 MB');
  });

  it('refuses the home folder, and a folder that is not there', async () => {
    const { person, state } = newcomer();
    expect((await person.type('repohub init --yes')).output).toContain('is too wide for a project');
    expect((await person.type('repohub init gone --yes')).output).toContain('is not a folder');
    expect(existsSync(state)).toBe(false);
  });

  it('goes on while a hub that is stopping still holds the state', async () => {
    const { person, state, root } = newcomer();
    writeFiles(state, { 'hub.db': '' });
    const lock = claimStateDirectory(state);
    onTestFinished(() => lock.release());
    const outcome = await person.type('repohub init --print', root);
    expect(outcome).toEqual({ status: 0, output: expect.stringContaining('Start the hub') });
  });

  it("starts the hub, and after it has gone starts it again and mends the host's address", async () => {
    const { person, state, root } = newcomer();
    person.env.REPOHUB_PROFILE = sandbox.profile('{}')[1];
    writeFiles(state, { environment: 'MINE=1' });
    for (const start of [0, 1]) {
      const { status, output } = await person.type('repohub init --yes --embeddings off', root);
      expect(status, output).toBe(0);
      expect(output.includes('Registered the project')).toBe(start === 0);
      expect(read(person.home, '.codex/config.toml')).toContain(read(state, 'serve_url').trim());
      await killAndWait(person.hubs[start], 'SIGTERM');
    }
    expect(read(state, 'environment')).toBe('MINE=1\nREPOHUB_EMBEDDINGS=off\n');
  });
});

describe('with a hub that is running', () => {
  let hub;
  beforeAll(async () => {
    hub = await sandbox.start();
  });

  function newcomer() {
    const person = new Newcomer(sandbox);
    person.env.REPOHUB_STATE_DIR = hub.options.stateDirectory;
    return person;
  }
  const admin = async (name, input = {}) => (await hub.post(`/admin/${name}`, input)).json();
  const projectsIn = async (root) =>
    (await admin('project.list')).map(({ path }) => path).filter((each) => each.startsWith(root));
  async function approvalsIn(project) {
    const reply = await hub.post('/tools/catalog_query', { mode: 'list', project });
    const { items } = (await reply.json()).structuredContent;
    return Object.fromEntries(items.map(({ id, approval }) => [id, approval]));
  }

  it('sets the whole repository up from a subfolder, and approves nothing for --yes', async () => {
    const person = newcomer();
    const root = sandbox.repository(FILES, 'whole');
    const { status, output } = await person.type('repohub init --yes', `${root}/src`, ['y', 'y']);
    expect(status, output).toBe(0);
    expect(person.hubs).toEqual([]);
    expect(await projectsIn(root)).toEqual([root]);
    expect(await approvalsIn(root)).toEqual({ test: 'required', lint: 'required' });
    expect(output).toContain('None of Claude Code, Codex and OpenCode was found');
    expect(output).toMatch(/Next:\n {2}1\. .*repohub run test.*tutorial\.md/s);

    rmSync(`${root}/catalog/lint.yaml`);
    const again = await person.type('repohub init', root);
    expect(again).toEqual({ status: 0, output: expect.stringContaining('Nothing is left') });
    expect(readdirSync(`${root}/catalog`)).toEqual(['test.yaml']);
  });

  it('approves the check only after a yes of its own, and records no refusal', async () => {
    const person = newcomer();
    const root = sandbox.repository(FILES);
    expect((await person.type('repohub init', root, ['y', ''])).output).toContain('Not approved');
    expect(await approvalsIn(root)).toEqual({ test: 'required', lint: 'required' });
    expect(await admin('approval.list')).toEqual([]);
    await person.type('repohub init', root, ['y']);
    expect(await approvalsIn(root)).toEqual({ test: 'until_changed', lint: 'required' });
  });

  it('leaves a catalog as it is, and keeps to a subfolder that is a project', async () => {
    const root = sandbox.repository({}, 'outer');
    writeFiles(`${root}/web`, { ...FILES, ...entry('unit', ['true']) });
    await hub.add(`${root}/web`);
    const { output } = await newcomer().type('repohub init --yes', `${root}/web/src`);
    expect(output).toContain('repohub run unit');
    expect(await projectsIn(root)).toEqual([`${root}/web`]);
    expect(readdirSync(`${root}/web/catalog`)).toHaveLength(1);
  });

  it('says what a named folder lacks, where it has neither Git nor a build file', async () => {
    const root = sandbox.folder({ 'notes.txt': '' }, 'plain');
    const { status, output } = await newcomer().type(`repohub init ${root} --yes`);
    expect(status, output).toBe(0);
    expect(output).toMatch(
      /no Git repository.*has none of package\.json.*Give the project a check/s,
    );
    expect(output).toContain(`cd ${root}`);
    expect(await projectsIn(root)).toEqual([root]);
  });

  it('connects the hosts that it finds, and goes on past one whose settings are broken', async () => {
    const person = newcomer();
    const root = sandbox.repository(FILES);
    writeFiles(person.programs, { opencode: '' });
    chmodSync(`${person.programs}/opencode`, 0o755);
    writeFiles(person.home, { '.claude/settings.json': '{broken' });
    await person.type('repohub init --yes --no-connect --no-catalog', root);
    expect([`${person.home}/.config`, `${root}/catalog`].filter(existsSync)).toEqual([]);

    const { status, output } = await person.type('repohub init --yes', root);
    expect(status, output).toBe(1);
    expect(output).toMatch(/Claude Code is left out: .*settings\.json cannot be edited/);
    expect(read(person.home, '.config/opencode/opencode.json')).toContain(hub.url);
    expect(read(person.home, '.claude/settings.json')).toBe('{broken');
    expect(existsSync(`${person.home}/.codex`)).toBe(false);
  });

  it('connects a host for the project, where the person connects it project by project', async () => {
    const person = newcomer();
    const [first, second] = [sandbox.repository(), sandbox.repository()];
    writeFiles(person.home, { '.codex/config.toml': '' });
    await person.type('repohub connect codex --project', first);
    const { output } = await person.type('repohub init --yes', second);
    expect(output).toContain('Start Codex and trust this folder');
    expect(read(second, '.codex/config.toml')).toContain(hub.url);
    expect(read(person.home, '.codex/config.toml')).toBe('');
  });

  it('leaves a host alone that is connected to a hub on another machine', async () => {
    const person = newcomer();
    person.env.REPOHUB_STATE_DIR = sandbox.newPath('state');
    await person.type('REPOHUB_TOKEN=t repohub connect claude --url https://hub.example.invalid');
    const { output } = await person.type('repohub init --print', sandbox.repository());
    expect(output).toContain('Claude Code is connected to the hub at https://hub.example.invalid');
    expect(output).not.toContain('Connect Claude Code');
  });
});
