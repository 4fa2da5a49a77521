import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import { parse, stringify } from 'yaml';
import { KNOWN_SERVER_NAMES } from '../../packages/search/src/servers/known-servers.ts';
import { type HubOptions, HubProcess } from './hub-process.ts';
import { killAndWait } from './processes.ts';
import { HUB_IDS_FILE, SANDBOX_PREFIX } from './sandbox-sweep.ts';

export type Files = Record<string, string | Uint8Array>;

type Profile = Record<string, object>;

/** For tests of something else: the threads that these leave out are half of a hub's start. */
export const WITHOUT_SEARCH: Profile = { capabilities: { search: false } };
export const TEXT_INDEX_ONLY: Profile = { search: { eager_files: 0 } };

/** For tests of the hub's own answers, which must not depend on what the machine has installed. */
export const WITHOUT_SERVERS: Profile = {
  language_servers: {
    servers: Object.fromEntries(KNOWN_SERVER_NAMES.map((name) => [name, { enabled: false }])),
  },
};

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
}

/** A scratch folder with a home of its own. Its hubs stop, and it goes, after the test file. */
export class Sandbox {
  readonly root = realpathSync(mkdtempSync(path.join(tmpdir(), SANDBOX_PREFIX)));
  readonly home = this.folder({}, 'home');
  readonly env = { PATH: process.env.PATH, HOME: this.home, REPOHUB_EMBEDDINGS: 'off' };
  private readonly hubs: HubProcess[] = [];
  private readonly backgroundHubs: number[] = [];
  private count = 0;

  /** Each of its hubs has the keys of `baseProfile`, unless its own profile sets them. */
  constructor(private readonly baseProfile?: Profile) {
    // Hooks run last to first. A removal takes as long as the disk does, so it has no time limit.
    afterAll(() => rmSync(this.root, { recursive: true, force: true }), 0);
    afterAll(() => Promise.all(this.hubs.map((hub) => hub.stop('SIGKILL'))));
    afterAll(() => Promise.all(this.backgroundHubs.map((pid) => killAndWait(pid, 'SIGKILL'))));
  }

  /** A path that nothing has yet. */
  newPath(kind = 'folder'): string {
    return path.join(this.root, `${kind}${++this.count}`);
  }

  folder(files: Files = {}, name?: string): string {
    const folder = name ? path.join(this.root, name) : this.newPath();
    mkdirSync(folder, { recursive: true });
    writeFiles(folder, files);
    return folder;
  }

  repository(files: Files = {}, name?: string): string {
    const folder = this.folder(files, name);
    this.git(folder, 'init', '--initial-branch=main');
    this.commit(folder);
    return folder;
  }

  commit(folder: string): void {
    this.git(folder, 'add', '--all');
    this.git(folder, 'commit', '--allow-empty', '--message=test');
  }

  git(folder: string, ...args: string[]): string {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    return execFileSync('git', [...identity, ...args], {
      cwd: folder,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  /** The flags that start a hub with this profile. */
  profile(yaml: string): string[] {
    const file = this.newPath('profile');
    writeFileSync(file, this.baseProfile ? withDefaults(yaml, this.baseProfile) : yaml);
    return ['--profile', file];
  }

  async start(args: string[] = [], options: Partial<HubOptions> = {}): Promise<HubProcess> {
    const needsProfile = this.baseProfile && !args.includes('--profile');
    const hub = await HubProcess.start({
      stateDirectory: this.newPath('state'),
      env: this.env,
      args: needsProfile ? [...args, ...this.profile('{}')] : args,
      ...options,
    });
    this.hubs.push(hub);
    appendFileSync(path.join(this.root, HUB_IDS_FILE), `${hub.pid}\n`);
    return hub;
  }

  /** Gives the process ids of the hubs that a command says it has started. They end with the sandbox. */
  hubsStartedIn(output: string): number[] {
    const ids = [...output.matchAll(/starting a hub as process (\d+)/g)].map(([, id]) =>
      Number(id),
    );
    this.backgroundHubs.push(...ids);
    for (const id of ids) appendFileSync(path.join(this.root, HUB_IDS_FILE), `${id}\n`);
    return ids;
  }

  /** Starts a stopped hub again, on the same state. */
  restart(hub: HubProcess, args: string[] = []): Promise<HubProcess> {
    return this.start(args, { stateDirectory: hub.options.stateDirectory });
  }
}

function withDefaults(yaml: string, defaults: Profile): string {
  const profile: Profile = parse(yaml);
  for (const [section, keys] of Object.entries(defaults))
    profile[section] = { ...keys, ...profile[section] };
  return stringify(profile);
}
