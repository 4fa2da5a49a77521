/** What the plugin does at each moment of a session, whichever OpenCode it runs in. */
import { hasCode, untilDeadline } from '@repohub/core';
import type { HostContext } from '@repohub/core/hub';
import { type Arguments, Refusal, type ToolUse } from './host.ts';
import { Health } from './hub/health.ts';
import { planForCompaction } from './plan/compaction.ts';
import { DELEGATING_TOOLS, promptFor } from './plan/delegation.ts';
import { bindingNote, follow, requireFirstRead } from './plan/first-read.ts';
import { blockIfCovered, remarkOn } from './search/guards.ts';
import { noteEdits, outlinesOf } from './search/outlines.ts';
import { recall } from './search/recall.ts';
import type { Session } from './sessions.ts';
import { type Step, stepFor, stepWithoutHub } from './step.ts';
import type { Surroundings } from './surroundings.ts';

/** Lets a call to the hub report its own time-out before the hook gives up. */
const GRACE_MS = 100;
const NO_STEP: Step = { text: undefined, hiddenTools: [] };

export class Hooks {
  readonly health: Health;

  constructor(private readonly around: Surroundings) {
    this.health = new Health(around.hub, around.settings, around.log, () =>
      around.reconnectIfLost(),
    );
  }

  /** A person's message, or a subagent's prompt. */
  async onMessage(id: string, text: string): Promise<void> {
    const { around } = this;
    const { enabled: recalls, timeoutMs } = around.settings.recall;
    await this.failOpen('a message', id, recalls ? timeoutMs : 0, async (session) => {
      await follow(around, session, { prompt: text });
      session.recalled = undefined;
      // A hub that has come back should have its tools in this very turn.
      if (around.hub.state !== 'ok') await around.contextOf(session);
      await around.reconnectIfLost();
      if (recalls && session.root === id) session.recalled = await recall(around, session, text);
    });
  }

  async beforeStep(id: string, offered: () => Promise<Session['isOffered']>): Promise<Step> {
    const { around } = this;
    const { mistake } = around.settings;
    if (mistake) return { ...NO_STEP, text: `Tell the person once: ${mistake}` };
    const step = await this.failOpen('a step', id, 0, async (session) => {
      let context: HostContext;
      try {
        [context, session.isOffered] = await Promise.all([around.contextOf(session), offered()]);
      } catch (error) {
        if (hasCode(error, 'backend_unavailable')) return stepWithoutHub(around);
        throw error;
      }
      return stepFor(around, session, context, await bindingNote(around, session, context.plan));
    });
    return step ?? NO_STEP;
  }

  /** Gives the arguments to add or replace. Throws only a `Refusal`. */
  async beforeTool(use: ToolUse): Promise<Arguments> {
    const { around } = this;
    // Even where all else fails, a call must not be answered from another project.
    let changes: Arguments = this.originFor(use, { id: use.session, root: use.session });
    await this.failOpen('a tool call', use.session, 0, async (session) => {
      changes = this.originFor(use, session);
      if (around.settings.mistake) return;
      await requireFirstRead(around, session, use).catch((error) =>
        this.letPass('a first read', error),
      );
      await blockIfCovered(around, session, use);
      const prompt =
        DELEGATING_TOOLS.includes(use.tool) && (await promptFor(around, session, use.input));
      if (prompt) changes = { prompt };
    });
    return changes;
  }

  /** For a call that succeeded. Gives a text to add to its output. */
  async afterTool(use: ToolUse, output: string): Promise<string | undefined> {
    const { around } = this;
    if (around.settings.mistake) return undefined;
    return this.failOpen(
      "a tool's result",
      use.session,
      around.settings.guards.rescueTimeoutMs,
      async (session) => {
        await follow(around, session, use);
        await noteEdits(around, session, use);
        return remarkOn(around, session, use, output);
      },
    );
  }

  /** Texts for the prompt that writes the summary. */
  async beforeCompaction(id: string): Promise<string[]> {
    const { around } = this;
    if (around.settings.mistake) return [];
    const parts = [planForCompaction, outlinesOf].map((part) =>
      this.failOpen('a compaction', id, around.settings.compaction.timeoutMs, (session) =>
        part(around, session),
      ),
    );
    return (await Promise.all(parts)).filter((text) => text !== undefined);
  }

  private originFor(use: ToolUse, session: Pick<Session, 'id' | 'root'>): Arguments {
    return this.around.tools.has(use.tool) ? { ...this.around.sessions.originOf(session) } : {};
  }

  /** Gives undefined for work that fails or is late. With no time limit of its own, it has the usual one. */
  private async failOpen<Result>(
    name: string,
    id: string,
    timeLimitMs: number,
    work: (session: Session) => Promise<Result>,
  ): Promise<Result | undefined> {
    const { sessions, settings, isOff } = this.around;
    if (isOff) return undefined;
    const deadline = Date.now() + (timeLimitMs || settings.timeoutMs) + GRACE_MS;
    return untilDeadline(sessions.get(id).then(work), deadline).catch((error) =>
      this.letPass(name, error),
    );
  }

  private letPass(name: string, error: unknown): undefined {
    if (error instanceof Refusal) throw error;
    this.around.log.failure(`The hook for ${name}`, error);
    return undefined;
  }
}
