import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { HubProcess } from '../support/hub-process.ts';
import { Desk } from './desk.ts';
import type { Dice } from './dice.ts';
import { MemoKeeping } from './memo-keeping.ts';
import { Proving } from './proving.ts';
import type { Repository } from './repository.ts';
import {
  editAndFind,
  editAndRank,
  editAndSearch,
  searchBesideRipgrep,
  switchAndSearch,
} from './searching.ts';
import { Seat } from './seat.ts';
import type { Tally } from './tally.ts';

/** How often an agent does each thing, in proportion. */
export type Mix = Partial<Record<Action, number>>;
type Action = keyof Agent['actions'];

/** A simulated coding agent. Every action checks what the hub answers. */
export class Agent {
  private readonly seat: Seat;
  private readonly memos: MemoKeeping;
  private readonly proving: Proving;
  private hub: HubProcess | undefined;

  readonly actions = {
    search: (): Promise<void> => searchBesideRipgrep(this.seat),
    edit: (): Promise<void> => editAndSearch(this.seat),
    find: (): Promise<void> => editAndFind(this.seat),
    rank: (): Promise<void> => editAndRank(this.seat),
    switch: (): Promise<void> => switchAndSearch(this.seat),
    rewrite: async (): Promise<void> => this.seat.desk.editModule(),
    writeMemo: (): Promise<void> => this.memos.write(),
    readMemo: (): Promise<void> => this.memos.read(),
    check: (): Promise<void> => this.proving.runCheck(),
    advance: (): Promise<void> => this.proving.advance(),
    readPlan: (): Promise<void> => this.proving.read(),
    briefing: (): Promise<void> => this.seat.call('briefing', {}),
    reconnect: (): Promise<void> => this.reconnect(),
  };

  constructor(
    name: string,
    repository: Repository,
    readonly dice: Dice,
    private readonly tally: Tally,
  ) {
    const desk = new Desk(name, repository, dice);
    this.seat = new Seat(desk, dice, (tool, time) => tally.noteCall(tool, time));
    this.memos = new MemoKeeping(this.seat);
    this.proving = new Proving(this.seat);
  }

  get acknowledgedWrites(): number {
    return this.memos.acknowledged + this.proving.acknowledged;
  }

  async connect(hub: HubProcess): Promise<void> {
    this.hub = hub;
    this.seat.client = await hub.connect();
  }

  async act(mix: Mix): Promise<void> {
    const choices = Object.entries(mix).flatMap(([name, share]) => Array(share).fill(name));
    const action = this.dice.pick<Action>(choices);
    const outcome = await this.tally.attempt(action, this.actions[action]);
    if (outcome === 'unanswered') await this.audit('recent');
  }

  /** Compares the hub with the log of acknowledged writes. */
  async audit(extent: 'recent' | 'all'): Promise<void> {
    await this.tally.attempt('audit', async () => {
      await this.memos.audit(extent);
      await this.proving.audit(extent);
    });
  }

  /** Half of the clients leave without a word. */
  private async reconnect(): Promise<void> {
    const transport = this.seat.client?.transport;
    if (transport instanceof StreamableHTTPClientTransport && this.dice.oneIn(2))
      await transport.terminateSession();
    await this.seat.client?.close();
    await this.connect(this.hub as HubProcess);
  }
}
