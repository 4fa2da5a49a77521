/** One kept-alive connection and nothing more, so that a client's own cost favours no server. */

import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';

export class LightClient {
  private readonly agent = new Agent({ keepAlive: true, maxSockets: 1 });

  constructor(
    private readonly url: string,
    readonly headers: Record<string, string> = {},
  ) {}

  async post(body: object): Promise<{ text: string; response: IncomingMessage }> {
    const { agent, headers } = this;
    const sent = request(this.url, { method: 'POST', agent, headers }).end(JSON.stringify(body));
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    const received = await text(response);
    if (response.statusCode !== 200) throw new Error(`${this.url}: ${received}`);
    return { text: received, response };
  }
}
