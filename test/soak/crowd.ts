import path from 'node:path';
import { HubProcess, waitUntilRanked } from '../support/hub-process.ts';
import { Agent } from './agent.ts';
import { Dice } from './dice.ts';
import { Repository } from './repository.ts';
import { Tally } from './tally.ts';

export interface CrowdOptions {
  /** They are copied, and never written. */
  sources: string[];
  scratch: string;
  clients: number;
  seed: number;
  /** More flags for `serve`. */
  hubArguments?: string[];
  /** The command that runs repohub, if not the built one. */
  command?: string[];
}

/** Many agents, spread over copies of some repositories, and the hub that they share. */
export class Crowd {
  readonly tally = new Tally();
  readonly agents: Agent[] = [];
  readonly repositories: Repository[] = [];
  readonly dice: Dice;

  private constructor(private readonly options: CrowdOptions) {
    this.dice = new Dice(options.seed);
  }

  static async gather(options: CrowdOptions): Promise<Crowd> {
    const crowd = new Crowd(options);
    const { repositories, agents, dice, tally } = crowd;
    for (const [number, source] of options.sources.entries()) {
      const root = path.join(options.scratch, `${path.basename(source)}-${number}`);
      repositories.push(await Repository.copy(source, root, dice));
    }
    for (let number = 0; number < options.clients; number++) {
      const repository = repositories[number % repositories.length] as Repository;
      agents.push(new Agent(`agent${number}`, repository, dice.split(), tally));
    }
    return crowd;
  }

  get acknowledgedWrites(): number {
    return this.agents.reduce((sum, agent) => sum + agent.acknowledgedWrites, 0);
  }

  get stateDirectory(): string {
    return path.join(this.options.scratch, 'state');
  }

  /** The flags that start its hub. */
  get hubArguments(): string[] {
    const workspaces = this.repositories.flatMap(({ root }) => ['--workspace', root]);
    return [...workspaces, '--enable-runner', ...(this.options.hubArguments ?? [])];
  }

  async startHub(): Promise<HubProcess> {
    const { stateDirectory, hubArguments: args } = this;
    const hub = await HubProcess.start({ stateDirectory, args, command: this.options.command });
    this.tally.isHubKilled = false;
    await Promise.all(this.agents.map((agent) => agent.connect(hub)));
    return hub;
  }

  async waitUntilIndexed(hub: HubProcess): Promise<void> {
    const client = await hub.connect();
    for (const { root } of this.repositories) await waitUntilRanked(client, root);
  }

  /** A failure that only the log shows is a problem too. */
  async kill(hub: HubProcess): Promise<void> {
    this.tally.isHubKilled = true;
    await hub.stop('SIGKILL');
    const errors = hub.stderr.split('\n').filter((line) => /"level":[56]0|Warning:/.test(line));
    this.tally.problems.push(...errors.map((line) => `log: ${line.slice(0, 1500)}`));
  }

  async audit(extent: 'recent' | 'all'): Promise<void> {
    await Promise.all(this.agents.map((agent) => agent.audit(extent)));
  }

  /** Starts a hub once more, to read back every write that any of them acknowledged. */
  async auditAfterRestart(): Promise<void> {
    const hub = await this.startHub();
    await this.audit('all');
    await this.kill(hub);
  }
}
