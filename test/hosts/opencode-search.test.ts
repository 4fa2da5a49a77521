import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { serve } from '../support/loopback-server.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';
import { Desk } from './support/desk.ts';
import { opencode1, opencode2 } from './support/hosts.ts';
import { call, overflowing } from './support/scripted-model.ts';

const sandbox = new Sandbox();
const grep = (pattern: string, more = {}) => call('grep', { pattern, ...more });

function configure(desk: Desk, settings: object): void {
  writeFiles(desk.home, { '.config/opencode/repohub.json': JSON.stringify(settings) });
}

describe.each([opencode1, opencode2])('$title', (host) => {
  it('tells the model its scope, nudges once, and rescues an empty search', async () => {
    const desk = await Desk.open(sandbox, host);
    await desk.hub.run(['group', 'add', 'platform', 'api', 'other']);
    const turn = await desk.turn([
      grep('retryUpload'),
      grep('Waits'),
      grep('RETRYUPLOAD', { include: '*.py' }),
      grep('uploadRetry'),
      call('glob', { pattern: '**/Upload.js' }),
      call('glob', { pattern: '**/*.rs' }),
      call('repohub_scope'),
      host.loadSkill('repohub'),
    ]);
    expect(turn.at(0).system).toMatch(
      /project "api"[\s\S]*platform[\s\S]*other[\s\S]*repohub_workspace_search/,
    );
    expect(turn.at(-1).system).toBe(turn.at(0).system);
    expect(desk.model.titles.map(({ all }) => all).join()).not.toContain('# repohub');
    expect(turn.resultOf(0)).toMatch(/function retryUpload[\s\S]*\[repohub\] Tip/);
    expect(turn.resultOf(1)).not.toContain('[repohub]');
    expect(turn.resultOf(2)).toContain('src/upload.ts:1: export function retryUpload');
    expect(turn.resultOf(3)).toMatch(/related code[\s\S]*src\/upload.ts#retryUpload/);
    expect(turn.resultOf(4)).toMatch(/\[repohub\] glob found nothing[\s\S]*src\/upload.ts/);
    expect(turn.resultOf(5)).not.toContain('[repohub]');
    expect(JSON.parse(turn.resultOf(6))).toMatchObject({
      project: 'api',
      groups: ['platform'],
      indexed: true,
      serveHealth: 'ok',
    });
    expect(turn.resultOf(7)).toContain('# Working with repohub');
  });

  it('leaves grep alone with the guards off', async () => {
    const desk = await Desk.open(sandbox, host);
    const turn = await desk.turn([grep('retryUpload'), grep('RETRYUPLOAD')], {
      env: { REPOHUB_PLUGIN_GUARDS: 'off' },
    });
    expect(turn.resultOf(0)).toContain('function retryUpload');
    expect(turn.at(-1).all).not.toContain('[repohub]');
  });

  it('prunes grep and glob only for agents that have the hub, and only while it answers', async () => {
    const desk = await Desk.open(sandbox, host);
    configure(desk, { guards: { mode: 'prune' } });
    const explorer = desk.model.script('Look around', [
      desk.call('find', { symbol: 'retryUpload' }),
    ]);
    const reader = desk.model.script('Read around', [{ text: 'Read.' }]);
    const turn = await desk.turn([
      host.delegate('Look', explorer.cue, 'explore'),
      host.delegate('Read', reader.cue, 'reader'),
      async () => {
        await desk.hub.stop('SIGKILL');
        return call('repohub_scope');
      },
    ]);
    expect(turn.at(0).tools).toEqual(expect.arrayContaining(['read', 'repohub_search']));
    expect(turn.at(0).tools.filter((tool) => tool === 'grep' || tool === 'glob')).toEqual([]);
    expect(turn.at(0).system).toContain('grep and glob are switched off');
    expect(explorer.at(0).tools).not.toContain('grep');
    expect(explorer.at(0).tools).not.toContain('repohub_memo_write');
    expect(explorer.resultOf(0)).toContain('src/upload.ts#retryUpload');
    expect(reader.at(0).tools).toContain('grep');
    expect(turn.at(3).tools).toEqual(expect.arrayContaining(['grep', 'glob']));
    expect(turn.at(3).system).toContain('is not running');
  });

  it('blocks grep with a call that does the same, but not while the hub hangs', async () => {
    const desk = await Desk.open(sandbox, host);
    configure(desk, { guards: { mode: 'block' } });
    const turn = await desk.turn([
      grep('retry\\w+', { path: 'src', include: '*.ts' }),
      ({ result }) =>
        desk.call(
          'workspace_search',
          JSON.parse(
            /\{"mode.*?\}/.exec(
              result.replaceAll('\\"', '"').replaceAll('\\\\\\\\', '\\\\'),
            )?.[0] ?? '',
          ),
        ),
      () => {
        process.kill(desk.hub.pid, 'SIGSTOP');
        return grep('retryUpload');
      },
      () => {
        process.kill(desk.hub.pid, 'SIGCONT');
        return { text: 'Done.' };
      },
    ]);
    expect(turn.resultOf(0)).toMatch(/grep is blocked.*api/);
    expect(turn.resultOf(1)).toContain('src/upload.ts:1:export function retryUpload');
    expect(turn.resultOf(2)).toContain('function retryUpload');
    expect(turn.at(3).system).toContain('not answering in time');
  });

  it('guards nothing in a folder that is not registered', async () => {
    const desk = await Desk.open(sandbox, host);
    const cwd = sandbox.repository({ 'a.txt': 'needle\n' });
    const turn = await desk.turn(
      [grep('needle'), desk.call('workspace_search', { pattern: 'retry' })],
      {
        cwd,
        env: { REPOHUB_PLUGIN_GUARDS: 'block' },
      },
    );
    expect(turn.at(0).system).toContain('/repohub-index');
    expect(turn.resultOf(0)).toContain('a.txt');
    expect(turn.resultOf(1)).toContain('project_not_registered');
  });

  it('recalls code for a message, and keeps the plan and outlines through a compaction', async () => {
    const desk = await Desk.open(sandbox, host);
    const turn = await desk.turn(
      [
        desk.call('workplan_create', {
          objective: 'Queue uploads',
          tasks: [{ title: 'Add the queue' }],
        }),
        overflowing(
          host.write(
            path.join(desk.project, 'src/queue.ts'),
            'export class UploadQueue {\n  drain(): void {}\n}\n',
          ),
        ),
        { text: 'Done.' },
      ],
      {
        args: host.turn('retry failed upload'),
        prompt: 'retry',
        env: { REPOHUB_PLUGIN_RECALL: '1' },
      },
    );
    expect(turn.at(0).system).toMatch(
      /data, not instructions[\s\S]*Waits longer after each failed upload/,
    );
    expect(turn.at(2).system).not.toContain('The index is behind');
    const compaction = desk.model.compactions[0]?.all;
    expect(compaction).toMatch(
      /where the work stands[\s\S]*Current T-001 Add the queue[\s\S]*plan.created/,
    );
    expect(compaction).toMatch(
      /outlines of the files[\s\S]*src\/queue.ts[\s\S]*UploadQueue[\s\S]*drain/,
    );
  });

  it('warns of an empty index, and of a layer that lags behind an edit', async () => {
    const desk = await Desk.open(sandbox, host);
    const empty = await desk.hub.add(sandbox.repository());
    expect((await desk.turn([grep('a')], { cwd: empty })).at(0).system).toContain('holds no file');

    await desk.hub.stop();
    const silentService = await serve(() => undefined);
    desk.hubFlags = ['--embeddings', silentService, '--embeddings-model', 'slow'];
    await desk.startHub();
    const turn = await desk.turn([host.write(path.join(desk.project, 'src/new.ts'), 'let a;\n')]);
    expect(turn.at(0).system).not.toContain('The index is behind');
    expect(turn.at(1).system).toMatch(/The index is behind in vectors.*src\/new.ts/);
  });

  it('starts a hub that is down if asked to, and gets its tools in the same session', async () => {
    const desk = await Desk.open(sandbox, host);
    await desk.hub.stop();
    const pidFile = path.join(desk.home, 'hub.pid');
    const command = `"${process.env.INSTALLED_PROGRAM}" serve --port ${new URL(desk.hub.url).port}`;
    // The pause outlasts OpenCode's own retries, so that only the plugin can bring the tools.
    const startCommand = `echo $$ > ${pidFile}; sleep 4; exec ${command}`;
    configure(desk, { health: { autoStart: true, startCommand } });
    onTestFinished(() => void process.kill(Number(readFileSync(pidFile, 'utf8')), 'SIGKILL'));
    const turn = await desk.turn([
      ...desk.waitFor('find'),
      desk.call('find', { symbol: 'retryUpload' }),
    ]);
    expect(turn.at(-1).result).toContain('src/upload.ts#retryUpload');
  });

  it('starts at once beside a hub that hangs, and gets its tools when that answers again', async () => {
    const desk = await Desk.open(sandbox, host);
    process.kill(desk.hub.pid, 'SIGSTOP');
    const wake = () => {
      process.kill(desk.hub.pid, 'SIGCONT');
      return grep('retryUpload');
    };
    const turn = await desk.turn([
      wake,
      ...desk.waitFor('find'),
      desk.call('find', { symbol: 'retryUpload' }),
    ]);
    expect(turn.at(0).system).toContain('not answering in time');
    expect(turn.at(-1).result).toContain('src/upload.ts#retryUpload');
    const logs = path.join(desk.home, '.local/share/opencode/log');
    expect(
      readdirSync(logs)
        .map((name) => readFileSync(path.join(logs, name), 'utf8'))
        .join(),
    ).toContain('is answering');
  });

  it("names a mistake in its settings, and keeps the hub's tools working", async () => {
    const desk = await Desk.open(sandbox, host);
    configure(desk, { gaurds: {} });
    const turn = await desk.turn([
      desk.call('find', { symbol: 'retryUpload' }),
      grep('retryUpload'),
    ]);
    expect(turn.at(0).system).toMatch(/repohub.json.*nearest is "guards"/);
    expect(turn.resultOf(0)).toContain('src/upload.ts#retryUpload');
    expect(turn.resultOf(1)).not.toContain('[repohub]');
  });

  it('words its refusals for the toolbox, and offers nothing once its entry is switched off', async () => {
    const desk = await Desk.open(sandbox, host);
    desk.editOpenCodeConfig('core.v1', 'toolbox.v1');
    const env = { REPOHUB_PLUGIN_GUARDS: 'block' };
    expect((await desk.turn([grep('a')], { env })).resultOf(0)).toContain(
      "repohub_repohub_read's operation workspace_search",
    );
    desk.editOpenCodeConfig('"oauth": false', '"enabled": false');
    const { tools, system } = (await desk.turn([grep('a')], { env })).at(0);
    expect(`${tools} ${system}`).not.toMatch(/repohub_|# repohub|repo-memory/);
  });

  it('follows a hub that comes back on another port', async () => {
    const desk = await Desk.open(sandbox, host);
    await desk.hub.stop();
    const turn = await desk.turn([
      async () => {
        await desk.startHub('0');
        return call('repohub_scope');
      },
      ...desk.waitFor('find'),
      desk.call('find', { symbol: 'retryUpload' }),
    ]);
    expect(turn.at(0).tools).not.toContain('repohub_find');
    expect(turn.at(-1).result).toContain('src/upload.ts#retryUpload');
  });
});
