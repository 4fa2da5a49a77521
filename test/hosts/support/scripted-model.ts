/** A model that follows a script, behind the hosts' three streamed protocols. It keeps what it was shown. */

import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { serve } from '../../support/loopback-server.ts';
import { messageEvents, readMessages } from './messages-protocol.ts';
import {
  type Answer,
  chatEvents,
  readRequest,
  responseEvents,
  type Shown,
} from './model-protocols.ts';

export type { Shown };
export type Step = Answer | ((shown: Shown) => Answer | Promise<Answer>);

const SUMMARY = '## Objective\n- go on\n\n## Work State\n- none\n\n## Next Move\n1. continue';
const ASKS_FOR_SUMMARY =
  /CONTEXT CHECKPOINT COMPACTION|MUST summarize|anchored summary|detailed summary of the conversation/i;

export function call(tool: string, input: object = {}): Answer {
  return { calls: [{ tool, input }] };
}

export function together(...answers: Answer[]): Answer {
  return { calls: answers.flatMap(({ calls = [] }) => calls) };
}

/** Claims so large a prompt that the host compacts the session next. */
export function overflowing(answer: Answer): Answer {
  return { ...answer, tokens: 99_000 };
}

/** One session's part. It goes to the first session whose prompt has the cue. */
export class Script {
  /** A step's results are in the next step's entry. */
  readonly shown: Shown[] = [];

  constructor(
    readonly cue: string,
    readonly steps: Step[],
  ) {}

  at(step: number): Shown {
    const shown = this.shown.at(step);
    if (shown) return shown;
    throw new Error(
      `"${this.cue}" has no step ${step}. The last was shown: ${this.shown.at(-1)?.result}`,
    );
  }

  resultOf(step: number): string {
    return this.at(step + 1).result;
  }
}

export class ScriptedModel {
  url = '';
  readonly compactions: Shown[] = [];
  readonly titles: Shown[] = [];
  readonly failures: unknown[] = [];
  requests = 0;
  private waiting: Script[] = [];
  private readonly playing = new Map<string, Script>();

  async listen(): Promise<this> {
    this.url = `${await serve((request, response) => void this.respond(request, response))}/v1`;
    return this;
  }

  script(cue: string, steps: Step[]): Script {
    const script = new Script(cue, steps);
    this.waiting.push(script);
    return script;
  }

  private async respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = request.url?.split('?')[0] ?? '';
    if (request.method !== 'POST' || route.endsWith('/count_tokens'))
      return void response.writeHead(404).end();
    const id = `r${++this.requests}`;
    const isMessages = route.endsWith('/messages');
    const shown = (isMessages ? readMessages : readRequest)(request.headers, await json(request));
    const answer = await this.answer(shown).catch((error) => {
      this.failures.push(error);
      return { text: 'The script failed.' };
    });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (isMessages) return void response.end(messageEvents(answer, id).join(''));
    const events = route.endsWith('/responses')
      ? responseEvents(answer, shown, id)
      : chatEvents(answer, id);
    response.end(events.map((event) => `data: ${event}\n\n`).join(''));
  }

  private async answer(shown: Shown): Promise<Answer> {
    const isCompaction = ASKS_FOR_SUMMARY.test(shown.prompt);
    if (isCompaction || shown.tools.length === 0) {
      (isCompaction ? this.compactions : this.titles).push(shown);
      const summary = shown.prompt.includes('<summary>')
        ? `<summary>${SUMMARY}</summary>`
        : SUMMARY;
      return { text: isCompaction ? summary : 'Upload retries' };
    }
    const cued = this.waiting.find(({ cue }) => shown.prompt.includes(cue));
    if (cued) this.playing.set(shown.session, cued);
    this.waiting = this.waiting.filter((script) => script !== cued);

    const script = this.playing.get(shown.session);
    const step = script?.steps[script.shown.push(shown) - 1] ?? { text: 'Done.' };
    return typeof step === 'function' ? step(shown) : step;
  }
}
