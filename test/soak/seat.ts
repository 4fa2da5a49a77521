import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { callTool } from '../support/hub-process.ts';
import type { Desk } from './desk.ts';
import type { Dice } from './dice.ts';

/** One agent's connection, files and dice. Its session outlasts the connection. */
export class Seat {
  client: Client | undefined;

  constructor(
    readonly desk: Desk,
    readonly dice: Dice,
    private readonly onCall: (tool: string, milliseconds: number) => void,
  ) {}

  async call<Reply>(tool: string, input: object): Promise<Reply> {
    const injected = { cwd: this.desk.repository.root, session: this.desk.name };
    const start = performance.now();
    try {
      return await callTool<Reply>(this.client as Client, tool, { ...injected, ...input });
    } finally {
      this.onCall(tool, performance.now() - start);
    }
  }
}

/** The hub said that its answer was not whole, which is honest but leaves nothing to compare. */
export class Admitted extends Error {}
