import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { PROGRAM } from '../support/hub-process.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();

it("imports codesearch's repositories, aliases and groups, and names what it leaves out", async () => {
  const [api, web] = [sandbox.folder(), sandbox.folder()];
  const repos = {
    repos: { api, site: web, gone: sandbox.newPath() },
    groups: { shop: ['api', 'site', '@peer'] },
    repos_meta: {},
  };
  sandbox.folder({ '.codesearch/repos.json': `\uFEFF${JSON.stringify(repos)}` }, 'home');
  const hub = await sandbox.start();
  await hub.add(web, { alias: 'web' });
  for (const _ of ['first', 'again']) {
    const { status, stdout } = await hub.run(['project', 'import', '--json']);
    expect([status, JSON.parse(stdout)]).toMatchObject([
      1,
      {
        projects: [{ alias: 'api', path: api }, { alias: 'web' }],
        groups: [{ name: 'shop', members: ['api', 'web'] }],
        skipped: [{ name: 'gone' }, { name: '@peer of group shop' }],
      },
    ]);
  }
  const broken = sandbox.folder({ 'repos.json': '{"groups":{}}' });
  expect((await hub.run(['project', 'import', `${broken}/repos.json`])).stderr).toMatch(
    /repos.json: repos/,
  );
});

describe('render-result', () => {
  const render = (input) =>
    spawnSync(process.execPath, [PROGRAM, 'render-result'], { input, encoding: 'utf8' });
  const STRUCTURED = '"structuredContent":{"id":9007199254740993,"n":1.0}';
  const resultWith = (blocks, more = '') =>
    `{"content":${JSON.stringify(blocks)},${STRUCTURED},"_meta":{}${more}}`;
  const text = (json) => ({ type: 'text', text: json });
  const ECHO = text('{ "n": 1, "id": 9007199254740993 }');

  it('drops only the text that repeats the structured part, and keeps its numbers', () => {
    const kept = [
      text('{"n":1,"id":9007199254740992}'),
      text('{"n":1,"n":1,"id":9007199254740993}'),
      text('ok'),
      { ...ECHO, annotations: { priority: 1 } },
      { type: 'image', data: '', mimeType: 'image/png' },
    ];
    expect(render(resultWith([ECHO, ...kept])).stdout).toBe(`${resultWith(kept)}\n`);
    expect(render(resultWith([ECHO])).stdout).toBe(`${resultWith([])}\n`);
    const failure = resultWith([ECHO], ',"isError":true');
    expect(render(failure).stdout).toBe(`${failure}\n`);
  });

  it.each([
    ['{"content":', /no tool result/],
    ['{"jsonrpc":"2.0","result":{}}', /JSON-RPC/],
    [' '.repeat(17 * 1024 * 1024), /16 MiB/],
  ])('prints nothing for bad input %#', (input, cause) => {
    expect(render(input)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(cause),
    });
  });
});
