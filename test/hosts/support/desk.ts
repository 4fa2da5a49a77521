import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { toolDefinitions } from '../../../scripts/tool-definitions.ts';
import { type HubProcess, waitUntilRanked } from '../../support/hub-process.ts';
import { entry, shell } from '../../support/runs.ts';
import { type Sandbox, writeFiles } from '../../support/sandbox.ts';
import { HOST_ENVIRONMENT, type RealHost } from './hosts.ts';
import type { Answer } from './model-protocols.ts';
import { call, type Script, ScriptedModel, type Step } from './scripted-model.ts';

const TURN_TIME_MS = 90_000;
const UNLISTED = (await toolDefinitions()).filter(({ daily }) => !daily).map(({ name }) => name);
const USER_SETTINGS = {
  claude: '.claude.json',
  codex: '.codex/config.toml',
  opencode: '.config/opencode/opencode.jsonc',
};

export const UPLOAD = `export function retryUpload(job: string): number {
  // Waits longer after each failed upload.
  return job.length * 3;
}
`;

/** A person's machine: a home, two projects, a hub from the installed package, and a host. */
export class Desk<Host extends RealHost = RealHost> {
  readonly model = new ScriptedModel();
  readonly home: string;
  readonly project: string;
  readonly env: NodeJS.ProcessEnv;
  hub!: HubProcess;
  /** More flags for the hub's next start. */
  hubFlags: string[] = [];
  /** What the host printed in its last turn. */
  output = '';
  private isCore = true;

  private constructor(
    readonly sandbox: Sandbox,
    readonly host: Host,
  ) {
    this.home = sandbox.folder();
    this.env = { ...sandbox.env, ...HOST_ENVIRONMENT, HOME: this.home };
    this.project = sandbox.repository({
      'src/upload.ts': UPLOAD,
      'docs/notes.md': '# Notes\n',
      ...entry('unit', shell('grep -q retryUpload src/upload.ts'), { inputs: ['src/**'] }),
    });
  }

  /** With no flags for `repohub connect`, the set-up is the user's. */
  static async open<Host extends RealHost>(
    sandbox: Sandbox,
    host: Host,
    flags: string[] = [],
  ): Promise<Desk<Host>> {
    const desk = new Desk(sandbox, host);
    writeFiles(desk.home, host.home((await desk.model.listen()).url));
    await desk.startHub();
    onTestFinished(async () => void (await desk.hub.stop('SIGKILL')));
    // With a second project, only the host can tell the hub which is meant.
    await desk.hub.add(sandbox.repository({ 'other.ts': 'const retryUpload = 1;\n' }), {
      alias: 'other',
    });
    await desk.hub.add(desk.project, { alias: 'api' });
    await waitUntilRanked(await desk.hub.connect(), 'api');
    const connected = await desk.hub.run(['connect', host.name, ...flags], desk.project);
    expect(connected.stderr).toBe('');
    return desk;
  }

  /** Again on its earlier port, if it had one. */
  async startHub(port = this.hub ? new URL(this.hub.url).port : '0'): Promise<void> {
    const earlier = this.hub as HubProcess | undefined;
    const args = ['--enable-runner', '--workspace', this.project, '--port', port, ...this.hubFlags];
    const stateDirectory =
      earlier?.options.stateDirectory ?? this.sandbox.newPath("it's the state ");
    this.hub = await this.sandbox.start(args, {
      command: [process.env.INSTALLED_PROGRAM ?? ''],
      env: this.env,
      stateDirectory,
    });
  }

  editOpenCodeConfig(text: string | RegExp, replacement: string): void {
    const file = path.join(this.home, USER_SETTINGS.opencode);
    writeFileSync(file, readFileSync(file, 'utf8').replace(text, replacement));
  }

  /** Leaves the user's set-up as earlier releases wrote it, with no choice in its URL. */
  useBareUrl(): void {
    const file = path.join(this.home, USER_SETTINGS[this.host.name]);
    const bare = readFileSync(file, 'utf8').replace(/\/mcp\?[^"]+/, '/mcp');
    writeFileSync(file, bare.replace(/,\s*"alwaysLoad": true/, ''));
    this.isCore = false;
  }

  /** A call of one of the hub's tools, as this host's model would make it. */
  call(tool: string, input: object = {}): Answer {
    const { prefix } = this.host;
    return this.isCore && UNLISTED.includes(tool)
      ? call(`${prefix}call_tool`, { tool, arguments: input })
      : call(`${prefix}${tool}`, input);
  }

  /** Steps that pass the time until OpenCode offers one of the hub's tools. */
  waitFor(tool: string): Step[] {
    const step: Step = async ({ tools }) => {
      if (!tools.includes(`${this.host.prefix}${tool}`)) await sleep(2000);
      return call('glob', { pattern: `src/**/${'*'.repeat(1 + (this.model.requests % 2))}.ts` });
    };
    return Array(12).fill(step);
  }

  /** The steps that run the check `unit`. */
  runCheck(): Step[] {
    return [
      this.call('run_prepare', { capability_id: 'unit' }),
      ({ result }) =>
        this.call('run_execute', {
          plan_id: /\b(?:run|plan)_\w{8,}/.exec(result)?.[0],
          wait_ms: 20_000,
        }),
    ];
  }

  /** Starts the host for one turn, in which the model takes these steps. */
  async turn(
    steps: Step[],
    options: {
      prompt?: string;
      session?: string;
      cwd?: string;
      env?: object;
      args?: string[];
    } = {},
  ): Promise<Script> {
    const {
      prompt = `Begin${this.model.requests}`,
      session,
      cwd = this.project,
      env,
      args,
    } = options;
    const script = this.model.script(prompt, steps);
    const child = spawn(this.host.program, args ?? this.host.turn(prompt, session), {
      cwd,
      env: { ...this.env, PWD: cwd, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: TURN_TIME_MS,
    });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'exit'),
    ]);
    this.output = stdout + stderr;
    if (this.model.failures.length > 0) throw this.model.failures[0];
    expect(status, this.output).toBe(0);
    expect(script.shown.length, this.output).toBeGreaterThanOrEqual(steps.length);
    return script;
  }
}
