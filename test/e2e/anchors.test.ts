import {
  copyFileSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { waitUntilFilesSettle } from '../support/clock.ts';
import { codesOf, Records } from '../support/records.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const SOURCE = `import { wait } from './time';

export function upload() {
  const retryLimit = 3;
  return send(retryLimit);
}

export function download() {
  const retryLimit = 3;
  return fetch(retryLimit);
}
`;
const FILES = { 'src/net.ts': SOURCE, 'README.md': 'upload\n' };
let hub;
let client;
let records;
let id;

beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});
beforeEach(async () => {
  records = new Records(client, await hub.add(sandbox.repository(FILES)));
  id = await records.save('Uploads try three times.', { anchors: ['src/net.ts:4'] });
});

const at = (file) => `${records.root}/${file}`;
const edit = (change) => records.edit('src/net.ts', change);
const raiseLimit = (text) => text.replace('= 3', '= 5');
async function standing(memo = id, place = records) {
  const { freshness, anchors } = await place.get(memo);
  return { freshness, ...anchors[0] };
}

describe('a memo that cites a symbol', () => {
  const anchor = 'src/net.ts#upload';

  it('follows it, minds only its own text, and still cites it once reconfirmed', async () => {
    const memo = await records.save('x', { anchors: [anchor] });
    edit((text) => `// one\n${text.replace('fetch(', 'get(')}`);
    expect(await standing(memo)).toEqual({
      freshness: 'fresh',
      anchor,
      status: 'moved',
      now: 'src/net.ts:4-7',
    });

    edit(() => 'export const upload = (file) =>\n  queue.push(file);\n');
    expect(await standing(memo)).toMatchObject({
      freshness: 'stale',
      status: 'changed',
      now: 'src/net.ts:1-2',
    });
    expect(codesOf(await records.update(memo, 1, { reconfirm: true }))).toEqual([]);
    expect(await standing(memo)).toMatchObject({ freshness: 'fresh', anchor });
  });

  it('is stale when the symbol grows past its old last line, or is commented out', async () => {
    const code = 'class Cart:\n    def add(self):\n        count()\n';
    writeFiles(records.root, { 'cart.py': code });
    const memo = await records.save('x', { anchors: ['cart.py#add'] });
    writeFiles(records.root, { 'cart.py': `${code}        save()\n` });
    expect(await standing(memo)).toMatchObject({ anchor: 'cart.py#Cart.add', status: 'changed' });
    writeFiles(records.root, { 'cart.py': `'''\n${code}'''\n` });
    expect(await standing(memo)).toMatchObject({
      freshness: 'stale',
      note: expect.stringMatching(/no such symbol/),
    });
  });

  it('follows it into a renamed file', async () => {
    const memo = await records.save('x', { anchors: [anchor] });
    renameSync(at('src/net.ts'), at('src/network.ts'));
    expect(await standing(memo)).toMatchObject({ freshness: 'fresh', now: 'src/network.ts:3-6' });
  });

  it('refuses a name that fits several symbols, or a file with no parser', async () => {
    writeFiles(records.root, {
      'a.py': 'class A:\n  def run(): 1\nclass B:\n  def run(): 2\n',
      'a.scala': 'def run() = {}',
    });
    await expect(records.save('x', { anchors: ['a.py#run'] })).rejects.toThrow(
      /a.py#A.run, a.py#B.run/,
    );
    await expect(records.save('x', { anchors: ['a.scala#run'] })).rejects.toMatchObject({
      code: 'unsupported_operation',
    });
  });

  it('survives an export, and goes by its lines in a hub with search off', async () => {
    const own = await sandbox.start(['--workspace', records.root]);
    const memo = await new Records(await own.connect(), records.root).save('x', {
      anchors: [anchor],
    });
    const destination = sandbox.folder();
    await own.run(['memory', 'export', '--destination', destination], records.root);
    const other = await sandbox.start([
      ...sandbox.profile('capabilities: {search: false}'),
      '--workspace',
      records.root,
    ]);
    await other.run(
      ['memory', 'restore', '--archive', `${destination}/${readdirSync(destination)[0]}`],
      records.root,
    );
    const place = new Records(await other.connect(), records.root);
    edit((text) => `// one\n${text}`);
    expect(await standing(memo, place)).toMatchObject({
      anchor,
      status: 'moved',
      note: expect.stringMatching(/only its lines/),
    });
    await expect(place.save('x', { anchors: [anchor] })).rejects.toThrow(/switches search off/);
  });
});

describe('a memo that cites lines', () => {
  it('is never served as current once they changed, and is fresh again when they are back', async () => {
    const anchor = 'src/net.ts:4';
    expect(await standing()).toEqual({ freshness: 'fresh', anchor, status: 'unchanged' });
    edit((text) => `// one\n// two\n${text}`);
    expect(await standing()).toEqual({
      freshness: 'fresh',
      anchor,
      status: 'moved',
      now: 'src/net.ts:6',
    });

    edit(raiseLimit);
    expect(await standing()).toMatchObject({
      freshness: 'stale',
      status: 'changed',
      now: 'src/net.ts:6',
      diff: '-  const retryLimit = 3;\n+  const retryLimit = 5;',
    });
    expect((await records.query({ query: 'uploads' })).items).toMatchObject([
      { freshness: 'stale' },
    ]);
    expect(await records.text('project_records', { id })).toMatch(
      /freshness=stale.*anchor src\/net.ts:4: changed.*\+ {2}const retryLimit = 5;\nwarning memo_stale/s,
    );

    edit(() => SOURCE);
    expect(await standing()).toMatchObject({ freshness: 'fresh', status: 'unchanged' });
  });

  it('does not take the same text in another function for its own', async () => {
    edit((text) => text.replace(/export function upload.*?\n}\n\n/s, ''));
    expect((await standing()).freshness).toBe('stale');
    edit(() => SOURCE.replace(/= 3(?=;\n {2}return fetch)/, '= 9'));
    expect((await standing()).status).toBe('unchanged');
  });

  it('follows a function that moved within its file', async () => {
    const whole = await records.save('x', { anchors: ['src/net.ts#L3-L6'] });
    const [imports, upload, download] = SOURCE.trimEnd().split('\n\n');
    edit(() => [imports, download, upload].join('\n\n'));
    expect(await standing()).toMatchObject({ status: 'moved', now: 'src/net.ts:9' });
    expect(await standing(whole)).toMatchObject({ status: 'moved', now: 'src/net.ts:8-11' });
  });

  it('sees an edit that keeps the size and the modification time', async () => {
    utimesSync(at('src/net.ts'), 1e9, 1e9);
    await waitUntilFilesSettle();
    await standing();
    edit(raiseLimit);
    utimesSync(at('src/net.ts'), 1e9, 1e9);
    expect(statSync(at('src/net.ts')).size).toBe(SOURCE.length);
    expect((await standing()).freshness).toBe('stale');
  });

  it.each([
    ['CRLF', SOURCE.replaceAll('\n', '\r\n')],
    ['a BOM and no last line end', `\uFEFF${SOURCE.trimEnd()}`],
    ['UTF-16', Buffer.from(`\uFEFF${SOURCE}`, 'utf16le')],
  ])('is unchanged when the file is saved with %s', async (_name, saved) => {
    const whole = await records.save('x', { anchors: ['src/net.ts'] });
    writeFiles(records.root, { 'src/net.ts': saved });
    expect([(await standing()).status, (await standing(whole)).status]).toEqual([
      'unchanged',
      'unchanged',
    ]);
  });

  it("compares the bytes of a legacy encoding, and shows them in the project's", async () => {
    const legacy = new Records(
      client,
      sandbox.folder({ 'a.txt': Buffer.from('café\n', 'latin1') }),
    );
    await hub.add(legacy.root, { encoding: 'latin1' });
    const memo = await legacy.save('x', { anchors: 'a.txt:1' });
    writeFiles(legacy.root, { 'a.txt': Buffer.from('cafè\n', 'latin1') });
    expect((await standing(memo, legacy)).diff).toBe('-café\n+cafè');
  });

  it('is judged against the worktree that asks', async () => {
    const worktree = new Records(client, sandbox.newPath());
    sandbox.git(records.root, 'worktree', 'add', worktree.root);
    worktree.edit('src/net.ts', raiseLimit);
    expect([(await standing()).freshness, (await standing(id, worktree)).freshness]).toEqual([
      'fresh',
      'stale',
    ]);
  });
});

describe('a memo about code on another branch', () => {
  let feature: Records;
  let memo: string;
  beforeEach(async () => {
    feature = new Records(client, sandbox.newPath());
    sandbox.git(records.root, 'worktree', 'add', '-b', 'backoff', feature.root);
    feature.edit('src/net.ts', (text) => text.replace('send(retryLimit)', 'send(backOff())'));
    writeFiles(feature.root, { 'src/wait.ts': 'export const backOff = () => 2;\r\n' });
    memo = await feature.save('Uploads back off.', { anchors: ['src/net.ts:5', 'src/wait.ts'] });
  });

  it('names the branch in reads, search notes and the briefing, committed there or not', async () => {
    expect(await records.get(memo)).toMatchObject({ freshness: 'stale', other_branch: 'backoff' });
    sandbox.commit(feature.root);
    sandbox.git(records.root, 'worktree', 'remove', feature.root);

    expect(codesOf(await records.query({ id: memo }))).toEqual(['memo_other_branch']);
    expect(await records.text('workspace_search', { pattern: 'send' })).toContain(
      `${memo} (about code on branch backoff) cites src/net.ts`,
    );
    const briefing = await records.text('briefing', {});
    expect(briefing).toContain(`${memo} is about code that is only on branch backoff`);
    expect(briefing).not.toContain('has changed');

    const plan = { objective: 'Make uploads back off', tasks: [{ title: 'Back off' }] };
    await records.text('workplan_create', { ...plan, session: 'uploads' });
    const lines = (await records.text('briefing', { session: 'uploads' })).split('\n');
    expect(lines.filter((line) => line.includes(memo))).toEqual([
      expect.stringContaining('(about code on branch backoff)'),
    ]);
  });

  it('has changed once a squash brought its code here and that was edited', async () => {
    sandbox.commit(feature.root);
    sandbox.git(records.root, 'merge', '--squash', 'backoff');
    sandbox.commit(records.root);
    expect((await records.get(memo)).freshness).toBe('fresh');
    edit((text) => text.replace('backOff()', 'backOff(2)'));
    sandbox.commit(records.root);
    expect(codesOf(await records.query({ id: memo }))).toEqual(['memo_stale']);
  });

  it('has changed on a branch that edits what it inherited, though the first branch keeps it', async () => {
    feature.edit('src/net.ts', raiseLimit);
    sandbox.commit(feature.root);
    sandbox.commit(records.root);
    expect(codesOf(await feature.query({ id }))).toEqual(['memo_stale']);
  });
});

describe('a new memo that repeats another', () => {
  const repeated = async (content: string, input = {}): Promise<string | undefined> => {
    const { warnings } = await records.memo({ content, ...input });
    return warnings.find(({ code }) => code === 'memo_repeats')?.ref;
  };

  it('is saved and names the earlier one, sooner where both cite the same code', async () => {
    const similar = 'The client tries three times, and then gives up uploads for good.';
    expect(await repeated('Downloads are cached for three days.')).toBeUndefined();
    expect(await repeated('Uploads try three times.', { configuration: 'ci' })).toBeUndefined();
    expect(await repeated(similar, { anchors: ['src/net.ts:3-5'] })).toBe(`record:${id}`);
    expect(await repeated('An upload is tried three times!')).toBe(`record:${id}`);
  });

  it('finds an old one by its rare word, behind many newer memos with its other words', async () => {
    const old = await records.save('The queue drains slowly under Kestrel.');
    for (let count = 0; count < 110; count++)
      await records.save(`The queue drains slowly: ${count}a ${count}b ${count}c, case${count}.`);
    expect(await repeated('Under Kestrel, the queue drains slowly.')).toBe(`record:${old}`);
  });

  it('is not told of the memo that it replaces', async () => {
    const successor = { supersedes: id, expected_revision: 1 };
    expect(await repeated('Uploads try three times, always.', successor)).toBeUndefined();
  });
});

describe('a memo that cites a whole file', () => {
  it('goes stale on any edit, with a diff that stays short', async () => {
    writeFiles(records.root, { 'logo.png': Buffer.from([0, 1]), 'min.js': `${'a'.repeat(900)}1` });
    const memo = await records.save('x', { anchors: ['src/net.ts', 'logo.png', at('min.js')] });
    edit((text) => text + 'more\n'.repeat(1000));
    writeFiles(records.root, { 'logo.png': Buffer.from([0, 2]), 'min.js': `${'a'.repeat(900)}2` });
    const [text, binary, long] = (await records.get(memo)).anchors;
    expect(text.diff).toMatch(/^(\+more\n){6}… and more$/);
    expect(binary).toEqual({ anchor: 'logo.png', status: 'changed' });
    expect(long.diff).toMatch(/^-…a{60}1\n\+…a{60}2$/);
  });
});

describe('a renamed file', () => {
  const MOVED = { freshness: 'fresh', status: 'moved', now: 'lib/io.ts:4' };
  beforeEach(() => mkdirSync(at('lib')));

  it('is followed, edited or not, and in a later commit seen from another worktree', async () => {
    renameSync(at('src/net.ts'), at('lib/io.ts'));
    expect(await standing()).toMatchObject(MOVED);
    records.edit('lib/io.ts', (text) => `${text}// end\n`);
    sandbox.commit(records.root);
    const worktree = new Records(client, sandbox.newPath());
    sandbox.git(records.root, 'worktree', 'add', worktree.root);
    expect(await standing(id, worktree)).toMatchObject(MOVED);
    worktree.edit('lib/io.ts', raiseLimit);
    expect(await standing(id, worktree)).toMatchObject({ status: 'changed', now: 'lib/io.ts:4' });
  });

  it('is missing while it is gone, and found as soon as it is back', async () => {
    rmSync(at('src/net.ts'));
    writeFiles(records.root, {
      'lib/other.ts': 'function other() {\n  const retryLimit = 3;\n}\n',
    });
    expect(await standing()).toMatchObject({ freshness: 'stale', status: 'missing' });
    writeFiles(records.root, { 'lib/io.ts': SOURCE });
    expect(await standing()).toMatchObject(MOVED);
  });

  it('is not mistaken for a copy that was there all along', async () => {
    copyFileSync(at('src/net.ts'), at('lib/copy.ts'));
    await waitUntilFilesSettle();
    const memo = await records.save('x', { anchors: ['src/net.ts'] });
    rmSync(at('src/net.ts'));
    expect((await standing(memo)).status).toBe('missing');
  });

  it('is what Git says it is, though a sibling looks more like it', async () => {
    const whole = await records.save('x', { anchors: ['src/net.ts'] });
    writeFiles(records.root, { 'lib/sibling.ts': SOURCE });
    sandbox.commit(records.root);
    rmSync(at('src/net.ts'));
    expect((await standing()).status).toBe('missing');
    writeFiles(records.root, { 'lib/io.ts': raiseLimit(SOURCE) });
    sandbox.commit(records.root);
    expect(await standing()).toMatchObject({ status: 'changed', now: 'lib/io.ts:4' });
    expect(await standing(whole)).toMatchObject({ status: 'changed', now: 'lib/io.ts' });
  });

  it('is followed past a stub that stays under the old name', async () => {
    writeFiles(records.root, { 'lib/io.ts': SOURCE, 'src/net.ts': "export * from '../lib/io';\n" });
    expect(await standing()).toMatchObject(MOVED);
  });

  it('is the new target of a link that was cited', async () => {
    symlinkSync('src/net.ts', at('current.ts'));
    const memo = await records.save('x', { anchors: ['current.ts:4'] });
    writeFiles(records.root, { 'lib/io.ts': raiseLimit(SOURCE) });
    rmSync(at('current.ts'));
    symlinkSync('lib/io.ts', at('current.ts'));
    expect(await standing(memo)).toMatchObject({ status: 'changed', now: 'lib/io.ts:4' });
  });

  it("is followed through commits in a project that is a repository's subfolder", async () => {
    const top = sandbox.repository({ 'app/src/net.ts': SOURCE });
    const app = new Records(client, await hub.add(`${top}/app`));
    const memo = await app.save('x', { anchors: ['src/net.ts:4'] });
    rmSync(`${app.root}/src/net.ts`);
    writeFiles(app.root, { 'lib/io.ts': SOURCE });
    expect(await standing(memo, app)).toMatchObject(MOVED);
    sandbox.commit(top);
    rmSync(`${app.root}/lib/io.ts`);
    writeFiles(app.root, { 'io.ts': raiseLimit(SOURCE) });
    sandbox.commit(top);
    expect(await standing(memo, app)).toMatchObject({ status: 'changed', now: 'io.ts:4' });
  });

  it('is followed without Git, when its folder is renamed', async () => {
    const plain = new Records(client, await hub.add(sandbox.folder(FILES)));
    await waitUntilFilesSettle();
    const memo = await plain.save('x', { anchors: ['src/net.ts'] });
    renameSync(`${plain.root}/src`, `${plain.root}/lib`);
    expect(await standing(memo, plain)).toMatchObject({ status: 'moved', now: 'lib/net.ts' });
  });

  it('is not read through a link that leaves the project', async () => {
    const outside = sandbox.folder({ 'net.ts': SOURCE.replace('= 3', '= SECRET') });
    rmSync(at('src'), { recursive: true });
    symlinkSync(outside, at('src'));
    const verdict = await standing();
    expect(verdict.status).toBe('missing');
    expect(JSON.stringify(verdict)).not.toContain('SECRET');
  });
});

describe('stale memos', () => {
  it('are listed, stay stale through a mere edit, and are reconfirmed in one update', async () => {
    const fresh = await records.save('x', { anchors: ['README.md'] });
    edit((text) => `// top\n${raiseLimit(text)}`);
    expect(await records.ids({ mode: 'list', freshness: 'stale' })).toEqual([id]);
    expect(await records.ids({ freshness: 'fresh' })).toEqual([fresh]);
    expect(codesOf(await records.query({ mode: 'list', validity: 'stale' }))).toEqual([
      'stale_memos_not_listed',
    ]);
    expect(codesOf(await records.update(id, 1, { title: 'Uploads', anchors: [''] }))).toEqual([
      'memo_still_stale',
    ]);

    const confirmed = await records.update(id, 2, {
      reconfirm: true,
      anchors: [],
      content: 'Five.',
    });
    expect(confirmed.warnings).toMatchObject([
      { message: expect.stringContaining('src/net.ts:5') },
    ]);
    expect(await standing()).toEqual({
      freshness: 'fresh',
      anchor: 'src/net.ts:5',
      status: 'unchanged',
    });
    expect(await records.ids({ freshness: 'stale' })).toEqual([]);
    expect((await records.get(id, { revision: 1 })).freshness).toBe('stale');
  });

  it('need new anchors, or none, once the code is gone', async () => {
    rmSync(at('src/net.ts'));
    await expect(records.update(id, 1, { reconfirm: true })).rejects.toThrow(
      /Nothing is left of src\/net.ts:4/,
    );
    await records.update(id, 1, { anchors: ['README.md:1'] });
    expect((await standing()).freshness).toBe('fresh');
    await records.update(id, 2, { anchors: [] });
    expect((await records.get(id)).freshness).toBe('unanchored');
  });
});

it.each([
  ['src/gone.ts', 'source_not_found', /does not exist/],
  ['src/net.ts:4-99', 'invalid_argument', /has 11 lines/],
  ['src/net.ts:0', 'invalid_argument', /counted from 1/],
  ['src/net.ts:5-4', 'invalid_argument', /no range/],
  ['src/net.ts:4:7', 'invalid_argument', /Write path, path:10/],
  ['src', 'invalid_argument', /not a file/],
  ['../home', 'workspace_escape', /leads out/],
  ['.git/config', 'invalid_argument', /metadata/],
  ['src/net.ts#uplod', 'source_not_found', /names no symbol/],
])('refuses the anchor %s', async (anchor, code, message) => {
  await expect(records.save('x', { anchors: [anchor] })).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
    mutation_state: 'not_applied',
  });
});

describe('a code search', () => {
  const notesFor = async (pattern) => {
    const { items } = await records.call('workspace_search', { pattern });
    return items.flatMap(({ path, memos = [] }) => memos.map((memo) => ({ path, ...memo })));
  };

  it('names the current memos that cite the files it hit, in both channels', async () => {
    const note = { path: 'src/net.ts', id, title: 'Uploads try three times.' };
    expect(await notesFor('upload')).toEqual([{ ...note, freshness: 'fresh' }]);
    edit(raiseLimit);
    expect(await records.text('workspace_search', { pattern: 'send(' })).toContain(
      `\n${id} (stale) cites src/net.ts: Uploads try three times.`,
    );
    await records.memo({ mode: 'supersede', id, expected_revision: 1 });
    expect(await notesFor('upload')).toEqual([]);
  });

  it("names a memo once in a session's text, and never beside counts", async () => {
    const textFor = (more) => records.text('workspace_search', { pattern: 'upload', ...more });
    expect(await textFor({ output: 'count' })).not.toContain(id);
    expect(await textFor({})).toContain(id);
    expect(await textFor({})).not.toContain(id);
    expect(await notesFor('upload')).toMatchObject([{ id, told: true }]);
  });

  it('names only a few, those on the matching lines first', async () => {
    for (let n = 0; n < 5; n++) await records.save('x', { anchors: ['src/net.ts:1'] });
    const notes = await notesFor('const retryLimit');
    expect([notes.length, notes[0].id]).toEqual([3, id]);
  });

  it('names a memo under the new name of its file, once it has been read', async () => {
    renameSync(at('src/net.ts'), at('io.ts'));
    await records.get(id);
    expect(await notesFor('send(')).toMatchObject([{ path: 'io.ts', id, freshness: 'fresh' }]);
  });
});
