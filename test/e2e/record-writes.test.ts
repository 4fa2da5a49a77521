import { chmodSync, existsSync } from 'node:fs';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { codesOf, Records } from '../support/records.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const TIME = { temporal_kind: 'current_guidance', as_of: '2026-03-01 10:00:00+0100' };
const TOPIC = { topic_key: 'Retry-Policy', scope: 'net' };
const HOST = {
  alias: 'Build-1',
  role: 'worker',
  os: 'linux',
  tier: 'test',
  services: ['ci'],
  paths: null,
  confirmed_at: '2026-01-01T00:00:00Z',
};
const HOST_FACT = { memo_kind: 'host_fact', host: HOST, invalidation_condition: 'it is rebuilt' };
let hub;
let client;
let records;

beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});
beforeEach(async () => {
  records = new Records(client, await hub.add(sandbox.repository({ 'a.ts': 'one\n' })));
});

const refusal = (code, message) => ({
  code,
  message: expect.stringMatching(message),
  mutation_state: 'not_applied',
});

describe('creating a memo', () => {
  it("gives a receipt, and takes it for the agent's proposal", async () => {
    const reply = await records.memo({ content: 'Use backoff.', ...TIME, ...TOPIC });
    expect(reply).toEqual({
      status: 'ok',
      record: { id: expect.stringMatching(/^memo_[0-9a-f]{32}$/), revision: 1 },
      duplicate: false,
      warnings: [],
    });
    expect(await records.get(reply.record.id)).toMatchObject({
      kind: 'memo',
      schema_version: 'memo.v3',
      source: 'llm_proposed',
      validity: 'current',
      freshness: 'unanchored',
      payload_complete: true,
      payload: { memo_kind: 'decision', topic_key: 'retry-policy', as_of: '2026-03-01T09:00:00Z' },
    });
  });

  it('echoes the record on request, and warns in both channels of an unknown time', async () => {
    const input = { mode: 'create', content: 'x', source: 'user_asserted' };
    const full = await records.memo({ ...input, response_view: 'full' });
    expect(full.record).toMatchObject({ schema_version: 'memo.v1', source: 'user_asserted' });
    expect(codesOf(full)).toEqual(['memo_time_unknown']);
    expect(await records.text('memo_write', input)).toMatch(
      /^ok id=memo_\w+ revision=1\nwarning memo_time_unknown/,
    );
    expect(codesOf(await records.memo({ ...input, anchors: ['a.ts'] }))).toEqual([]);
  });

  it('saves nothing for a topic that exists, and names related ones for a new topic', async () => {
    const id = await records.save('first', TOPIC);
    const again = await records.memo({ content: 'second', ...TOPIC });
    expect(again).toMatchObject({ status: 'partial', record: { id, revision: 1 } });
    expect(codesOf(again)).toEqual(['memo_topic_exists']);
    expect(await records.ids({ mode: 'list' })).toEqual([id]);

    const beside = await records.memo({ content: 'x', ...TIME, scope: 'net', topic_key: 'dns' });
    expect(beside.warnings).toMatchObject([{ code: 'memo_topic_related', ref: `record:${id}` }]);
    expect((await records.memo({ content: 'x', ...TOPIC, configuration: 'mac' })).status).toBe(
      'ok',
    );
  });

  it('counts characters in a title, and bytes in the text', async () => {
    await records.save('한'.repeat(10_000), { title: '😀'.repeat(160) });
    await expect(records.save('x', { title: '😀'.repeat(161) })).rejects.toMatchObject(
      refusal('invalid_argument', /title has 161 characters; the limit is 160/),
    );
    await expect(records.save('한'.repeat(11_000))).rejects.toMatchObject(
      refusal('invalid_argument', /33000 of them in content; the limit is 32768/),
    );
    await expect(records.save('\u0001'.repeat(12_000))).rejects.toMatchObject(
      refusal('limit_exceeded', /payload has \d+ bytes/),
    );
  });

  it.each([
    [{ content: ' ' }, /content is required/],
    [{ summary: 's'.repeat(241) }, /summary has 241/],
    [{ topic_key: 'a' }, /scope is required/],
    [{ topic_key: 'two words', scope: 's' }, /topic_key must/],
    [{ as_of: TIME.as_of }, /go together/],
    [{ ...TIME, as_of: '2026-02-30T00:00:00Z' }, /as_of must be an RFC 3339/],
    [{ evidence_refs: ['r'.repeat(1025)] }, /evidence_refs\[0\] has 1025/],
    [{ supersedes: 'memo_1' }, /expected_revision is required/],
    [{ id: 'memo_1' }, /id is for update/],
    [{ memo_kind: 'decision', host: HOST }, /host is only for/],
    [{ ...HOST_FACT, title: 't' }, /cannot have title/],
    [{ ...HOST_FACT, invalidation_condition: '' }, /invalidation_condition is required/],
    [{ ...HOST_FACT, host: { ...HOST, paths: ['/a', '/a'] } }, /host.paths\[1\] repeats/],
    [{ ...HOST_FACT, host: { ...HOST, services: [''] } }, /host.services\[0\] must not be blank/],
    [{ ...HOST_FACT, host: { ...HOST, tier: null } }, /host.tier/],
    [{ titel: 't' }, /The nearest is "title"/],
  ])('refuses input %#, naming the field', async (input, message) => {
    await expect(records.save('text', input)).rejects.toMatchObject(
      refusal('invalid_argument', message),
    );
    expect(await records.ids({ mode: 'list' })).toEqual([]);
  });
});

describe('host facts', () => {
  it('have their own schema, and warn when two disagree', async () => {
    const first = await records.memo({ ...HOST_FACT, response_view: 'full' });
    expect(first.warnings).toEqual([]);
    expect(first.record).toMatchObject({
      schema_version: 'memo.v2',
      payload: { host: { ...HOST, alias: 'build-1' } },
    });
    const other = await records.memo({
      ...HOST_FACT,
      host: JSON.stringify({ ...HOST, os: 'macos' }),
    });
    expect(other.warnings).toMatchObject([
      { code: 'host_fact_conflict', ref: `record:${first.record.id}` },
    ]);
  });

  it('replace the whole host object in an update', async () => {
    const { id } = (await records.memo(HOST_FACT)).record;
    await records.update(id, 1, { host: { ...HOST, services: null }, invalidation_condition: '' });
    expect((await records.get(id)).payload).toMatchObject({
      host: { services: null },
      invalidation_condition: 'it is rebuilt',
    });
    await expect(records.update(id, 2, { host: { role: 'db' } })).rejects.toMatchObject(
      refusal('invalid_argument', /host.alias is required/),
    );
  });
});

describe('updating a memo', () => {
  const FILLED = { ...TOPIC, ...TIME, configuration: 'mac', title: 'T', evidence_refs: ['a'] };

  it('changes only the fields given, and keeps every revision', async () => {
    const id = await records.save('old', FILLED);
    const before = await records.get(id);
    expect((await records.update(id, 1, { content: 'new', title: null })).record.revision).toBe(2);
    expect(await records.get(id)).toEqual({
      ...before,
      revision: 2,
      updated_at: expect.any(String),
      payload: { ...before.payload, content: 'new' },
    });

    const past = await records.query({ id: `record:${id}`, revision: 1 });
    expect([past.items, codesOf(past)]).toEqual([[before], ['newer_revision']]);
    await expect(records.get(id, { revision: 3 })).rejects.toMatchObject({
      code: 'record_not_found',
    });
  });

  it('clears optional fields with empty values, but not content or identity', async () => {
    const id = await records.save('old', FILLED);
    const blanks = {
      content: '',
      scope: '',
      configuration: '',
      topic_key: '',
      title: '',
      as_of: '',
    };
    await records.update(id, 1, { ...blanks, evidence_refs: [] });
    const { payload, evidence_refs } = await records.get(id);
    expect(evidence_refs).toBeUndefined();
    expect(payload).toEqual({
      memo_kind: 'decision',
      content: 'old',
      scope: 'net',
      configuration: 'mac',
      topic_key: 'retry-policy',
      invalidation_condition: '',
    });
    await expect(records.update(id, 2, { content: '' })).rejects.toMatchObject(
      refusal('invalid_argument', /no field to change/),
    );
  });

  it.each([
    ['scope', 'db'],
    ['configuration', 'linux'],
    ['topic_key', 'other'],
    ['memo_kind', 'limitation'],
    ['source', 'user_asserted'],
  ])('keeps %s fixed, but accepts its present value', async (field, value) => {
    const id = await records.save('old', FILLED);
    await expect(records.update(id, 1, { content: 'x', [field]: value })).rejects.toMatchObject(
      refusal('invalid_transition', new RegExp(`cannot change ${field}.*supersedes`)),
    );
    await records.update(id, 1, { ...FILLED, memo_kind: 'decision', source: 'llm_proposed' });
  });

  it('lets exactly one of 20 concurrent updates at one revision win', async () => {
    const id = await records.save('old');
    const attempts = await Promise.allSettled(
      Array.from({ length: 20 }, (_, n) =>
        records.update(id, 1, { content: `${n}`, anchors: 'a.ts' }),
      ),
    );
    const losses = attempts
      .filter(({ status }) => status === 'rejected')
      .map(({ reason }) => reason);
    const conflict = {
      ...refusal('revision_conflict', /revision 2/),
      details: { current_revision: 2 },
    };
    expect(losses).toMatchObject(Array(19).fill(conflict));
    const winner = attempts.findIndex(({ status }) => status === 'fulfilled');
    expect(await records.get(id)).toMatchObject({ revision: 2, payload: { content: `${winner}` } });
  });
});

describe('superseding', () => {
  it('retires the old memo and links its successor in one step', async () => {
    const old = await records.save('old', { ...TOPIC, evidence_refs: ['a'] });
    const next = await records.save('new', { ...TOPIC, supersedes: old, expected_revision: 1 });
    const read = await records.query({ mode: 'get', id: old });
    expect(read.items).toMatchObject([
      {
        validity: 'superseded',
        superseded_by: `record:${next}`,
        payload: { content: 'old' },
        evidence_refs: ['a'],
      },
    ]);
    expect(codesOf(read)).toEqual(['memo_superseded']);
    await records.update(next, 1, { content: 'newer' });
    expect((await records.query({ topic_key: 'retry-policy' })).items).toMatchObject([
      { id: next, supersedes: old },
    ]);
  });

  it('leaves the old memo current when its successor is not saved', async () => {
    const old = await records.save('old');
    await records.save('holder', TOPIC);
    const replacing = { content: 'new', supersedes: old, expected_revision: 1 };
    expect((await records.memo({ ...replacing, ...TOPIC })).status).toBe('partial');
    await expect(records.memo({ ...replacing, anchors: ['gone.ts'] })).rejects.toMatchObject({
      code: 'source_not_found',
    });
    await expect(records.memo({ ...replacing, expected_revision: 2 })).rejects.toMatchObject({
      code: 'revision_conflict',
    });
    expect(await records.get(old)).toMatchObject({ validity: 'current', revision: 1 });
  });

  it('only retires in mode supersede, and nothing revives the record', async () => {
    const id = await records.save('old');
    const retired = await records.memo({
      mode: 'supersede',
      id,
      expected_revision: 1,
      content: 'new',
    });
    expect(codesOf(retired)).toEqual(['fields_not_saved']);
    for (const input of [{ mode: 'update', id }, { mode: 'supersede', id }, { supersedes: id }]) {
      await expect(
        records.memo({ content: 'x', expected_revision: 2, ...input }),
      ).rejects.toMatchObject(refusal('invalid_transition', /superseded/));
    }
    expect(await records.all()).toMatchObject([{ id, validity: 'superseded', revision: 2 }]);
  });
});

describe('checkpoints', () => {
  it('take their baseline from Git, unless it is given or there is none', async () => {
    const payloadOf = async (place, input = {}) =>
      (await place.checkpoint({ goal: 'g', response_view: 'full', ...input })).record.payload;
    const head = sandbox.git(records.root, 'rev-parse', 'HEAD').trim();
    expect(await payloadOf(records)).toMatchObject({ baseline_commit: head, dirty: false });
    writeFiles(records.root, { 'untracked.ts': '' });
    expect(await payloadOf(records)).toMatchObject({ dirty: true });
    expect(await payloadOf(records, { baseline_commit: 'abc', dirty: false })).toMatchObject({
      baseline_commit: 'abc',
      dirty: false,
    });
    const plain = new Records(client, await hub.add(sandbox.folder()));
    expect(await payloadOf(plain)).toMatchObject({ baseline_commit: '', dirty: null });
  });

  it('are patched, replaced and limited like memos', async () => {
    const { id } = (await records.checkpoint({ goal: 'g', next_action: 'n', risks: ['r'] })).record;
    await records.checkpoint({
      mode: 'update',
      id,
      expected_revision: 1,
      next_action: '',
      dirty: true,
    });
    expect(await records.get(id)).toMatchObject({
      source: 'llm_proposed',
      payload: { goal: 'g', next_action: '', risks: ['r'], dirty: true },
    });
    const tooMany = { mode: 'update', id, expected_revision: 2, run_refs: Array(128).fill('x') };
    await expect(records.checkpoint(tooMany)).rejects.toThrow(/risks, run_refs have 129 entries/);
    await expect(records.checkpoint({ next_action: 'n' })).rejects.toThrow(/goal is required/);
    await expect(records.update(id, 2, { content: 'x' })).rejects.toThrow(/checkpoint, not a memo/);

    const next = await records.checkpoint({ goal: 'h', supersedes: id, expected_revision: 2 });
    expect((await records.get(id)).superseded_by).toBe(`record:${next.record.id}`);
  });

  it("run no program that the repository's Git configuration names", async () => {
    const mark = sandbox.newPath('mark');
    const script = `${sandbox.folder({ 'spy.sh': `#!/bin/sh\ntouch ${mark}\ncat\n` })}/spy.sh`;
    chmodSync(script, 0o755);
    for (const key of ['core.fsmonitor', 'filter.a=b.clean', 'filter.other.process']) {
      sandbox.git(records.root, 'config', key, script);
    }
    writeFiles(records.root, { '.gitattributes': '*.ts filter=a=b\n', 'a.ts': 'two\n' });
    const { record } = await records.checkpoint({ goal: 'g', response_view: 'full' });
    expect([record.payload.dirty, existsSync(mark)]).toEqual([true, false]);

    sandbox.git(records.root, '-c', 'core.fsmonitor=', 'status');
    expect(existsSync(mark)).toBe(true);
  });
});

describe('access', () => {
  it('needs the write scope, and keeps a limited token to its project', async () => {
    const id = await records.save('private');
    const other = await hub.add(sandbox.folder());
    const tokenFor = async (name, scopes, projects) => {
      const response = await hub.post('/admin/token.create', { name, scopes, projects });
      return hub.connect((await response.json()).token);
    };
    const reader = new Records(await tokenFor('reader', ['hub.read'], []), records.root);
    await expect(reader.save('x')).rejects.toMatchObject(
      refusal('permission_denied', /hub.records.write/),
    );

    const limited = await tokenFor('limited', ['hub.read'], [other]);
    await expect(new Records(limited, records.root).get(id)).rejects.toMatchObject({
      code: 'permission_denied',
    });
    await expect(new Records(limited, other).get(id)).rejects.toMatchObject({
      code: 'record_not_found',
    });
    expect(await new Records(limited, other).ids({ query: 'private' })).toEqual([]);
  });

  it('offers no record tool when the profile switches records off', async () => {
    const bare = await sandbox.start(sandbox.profile('capabilities: {records: false}'));
    const { tools } = await (await bare.connect()).listTools();
    const names = tools.map((tool) => tool.name);
    expect(names).toContain('workspace_search');
    expect(names.filter((name) => /memo|record|check|run_/.test(name))).toEqual([]);
  });
});
