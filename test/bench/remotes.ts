/** Zoekt's size on small repositories, and a search through the hub beside Zoekt's own. See docs/benchmarks.md. */
import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import type { ProjectsReport, SearchReply } from '../../packages/search/src/tools.ts';
import { callTool, HubProcess } from '../support/hub-process.ts';
import { LightClient } from './light-client.ts';
import {
  describeMachine,
  inTurns,
  median,
  printTable,
  residentMemory,
  rounded,
} from './measure.ts';
import { freePort } from './zoekt.ts';

const PATTERNS = ['zqxjv_no_such', 'keepalive', 'deadline', 'timeout', 'request'];
const RUNS = 11;
const START_ATTEMPTS = 300;

const command = new Command()
  .argument('<repositories...>')
  .requiredOption('--zoekt <folder>', 'where zoekt-git-index and zoekt-webserver are')
  .parse();
const { zoekt: bin } = command.opts<{ zoekt: string }>();
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const index = path.join(scratch, 'index');

const buildStart = performance.now();
const indexArguments = ['-index', index, '-disable_ctags', '-submodules=false', ...command.args];
execFileSync(path.join(bin, 'zoekt-git-index'), indexArguments, { stdio: 'ignore' });
const buildSeconds = (performance.now() - buildStart) / 1000;

const address = `127.0.0.1:${await freePort()}`;
const serverArguments = ['-index', index, '-rpc', '-listen', address];
const server = spawn(path.join(bin, 'zoekt-webserver'), serverArguments, { stdio: 'ignore' });
const profile = path.join(scratch, 'profile.yaml');
writeFileSync(profile, JSON.stringify({ remotes: { far: { url: `http://${address}` } } }));
const stateDirectory = path.join(scratch, 'state');
const hub = await HubProcess.start({ stateDirectory, args: ['--profile', profile] });
try {
  await measure(hub);
} finally {
  server.kill();
  await hub.stop();
  rmSync(scratch, { recursive: true });
}

async function measure(running: HubProcess): Promise<void> {
  const client = await running.connect();
  for (let attempt = 0; attempt < START_ATTEMPTS; attempt++) {
    const { remotes } = await callTool<ProjectsReport>(client, 'status', { kind: 'projects' });
    if (remotes?.[0]?.status === 'ready') break;
    await sleep(200);
  }
  const listed = await new LightClient(`http://${address}/api/list`).post({ Q: '' });
  const { Repos, Documents, ContentBytes } = JSON.parse(listed.text).List.Stats;
  const loaded = memoryOfServer();

  const direct = new LightClient(`http://${address}/api/search`);
  const Opts = { ShardMaxMatchCount: 1e8, TotalMaxMatchCount: 1e8, MaxMatchDisplayCount: 50 };
  const rows: (string | number)[][] = [['Pattern', 'Lines', 'Zoekt, ms', 'Through the hub, ms']];
  for (const pattern of PATTERNS) {
    const search = (): Promise<SearchReply> =>
      callTool(client, 'workspace_search', { group: 'far', pattern, time_limit_ms: 30_000 });
    const { counts, status } = await search();
    const times = await inTurns(
      RUNS,
      () => direct.post({ Q: `case:no content:${pattern}`, Opts }),
      search,
    );
    rows.push([
      pattern,
      `${counts.matched}${status === 'ok' ? '' : '+'}`,
      ...times.map(median).map(rounded),
    ]);
  }

  const files = readdirSync(index).map((name) => statSync(path.join(index, name)).size);
  console.log(describeMachine());
  printTable([
    ['Measure', 'Result'],
    ['Repositories', Repos],
    ['Files', Documents],
    ['Text, MB', rounded(ContentBytes / 1e6)],
    ['Index build, s', rounded(buildSeconds)],
    ['Index on the disk, MB', rounded(files.reduce((sum, size) => sum + size, 0) / 1e6)],
    ['Resident MB once loaded, and what of it is not the mapped index', loaded],
    ['The same after the searches', memoryOfServer()],
  ]);
  printTable(rows);
}

function memoryOfServer(): string {
  const own = /RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))?.[1];
  const all = residentMemory(server.pid as number).now;
  return `${rounded(all)} and ${rounded((Number(own) * 1024) / 1e6)}`;
}
