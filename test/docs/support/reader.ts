import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { HubProcess } from '../../support/hub-process.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { argumentsIn, type Outcome, type WarmProgram } from './command-line.ts';

/** The pages shorten or invent these. Each stands for the latest real one that the reader has seen. */
const STAND_INS: [written: RegExp, real: RegExp][] = [
  [/memo_\w+…/g, /memo_[0-9a-f]{32}/g],
  [/plan_\w+…/g, /plan_[0-9a-f]{16}/g],
  [/request-[0-9a-f]+/g, /request-[0-9a-f]+/g],
  [/schema:find@sha256:…/g, /schema:find@sha256:\w+/g],
  [/repohub-memory-\w+\.zip/g, /repohub-memory-[\w-]+\.zip/g],
];

/** Someone who follows one page, in a home folder of their own. */
export class Reader {
  readonly home: string;
  /** Where commands run, and what calls are about. */
  folder: string;
  session: string;
  private seen = '';

  constructor(
    readonly sandbox: Sandbox,
    readonly hub: HubProcess,
    private readonly program: WarmProgram,
    public client: Client,
  ) {
    this.home = sandbox.folder();
    this.folder = this.at('code/api');
    this.session = path.basename(this.home);
  }

  at(file: string): string {
    return path.join(this.home, file);
  }

  repository(place: string, files: Record<string, string>): string {
    return this.sandbox.repository(files, path.relative(this.sandbox.root, this.at(place)));
  }

  /** Runs a line of the shell, up to the first command that fails. */
  async type(line: string): Promise<Outcome> {
    const outcome = { status: 0, output: '' };
    for (const args of argumentsIn(this.madeReal(line), this.home)) {
      if (outcome.status !== 0) break;
      const { status, output } = await this.program.run(args, this.folder, this.home);
      outcome.status = status;
      outcome.output += output;
    }
    this.seen += outcome.output;
    return outcome;
  }

  async call(tool: string, json: string | object): Promise<Outcome> {
    const input = typeof json === 'string' ? JSON.parse(this.madeReal(json)) : json;
    // A host's plugin adds these two. The toolbox passes them on.
    const given = { cwd: this.folder, session: this.session, ...input };
    const result = await this.client.callTool({ name: tool, arguments: given });
    const output = (result.content as { text: string }[]).map(({ text }) => text).join('\n');
    this.seen += output;
    return { status: result.isError ? 1 : 0, output };
  }

  private madeReal(example: string): string {
    // No example may reach beyond the scratch folder.
    let text = example.replaceAll('"/home/me/', `"${this.home}/`);
    text = text.replaceAll('"/var/', `"${this.home}/var/`);
    for (const [written, real] of STAND_INS) {
      text = text.replace(written, (standIn) => this.seen.match(real)?.at(-1) ?? standIn);
    }
    return text;
  }
}
