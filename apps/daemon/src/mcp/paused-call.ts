import type { InputRequest } from '@modelcontextprotocol/server';
import type { ToolCall } from '@repohub/core';
import type { ToolResult } from '../dispatch/tool-result.ts';

export type Step = { result: ToolResult } | { question: InputRequest };

/**
 * With no session, the hub asks by ending a request, and the client answers in its next one.
 * This keeps the call waiting in between, so that handlers need not know.
 */
export class PausedCall {
  readonly abandoned = new AbortController();
  /** Reports progress on whichever request is open now. */
  reportProgress: ToolCall['reportProgress'];
  isOver = false;
  private readonly result: Promise<Step>;
  private deliver: ((step: Step) => void) | undefined;
  private takeAnswer: ((response: unknown) => void) | undefined;

  constructor(run: (call: PausedCall) => Promise<ToolResult>) {
    // It starts once the caller waits for its first step.
    this.result = Promise.resolve(this)
      .then(run)
      .then((result) => {
        this.isOver = true;
        return { result };
      });
  }

  /** Gives undefined if the client never answers. */
  ask(question: InputRequest): Promise<unknown> {
    return new Promise((resolve) => {
      this.takeAnswer = resolve;
      this.deliver?.({ question });
    });
  }

  answer(response: unknown): void {
    this.takeAnswer?.(response);
  }

  nextStep(): Promise<Step> {
    const asked = new Promise<Step>((resolve) => {
      this.deliver = resolve;
    });
    return Promise.race([this.result, asked]);
  }
}
