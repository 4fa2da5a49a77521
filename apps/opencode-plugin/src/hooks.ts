/** What the plugin does at each moment of a session, whichever OpenCode it runs in. */
import { hasCode, untilDeadline } from '@repohub/core';
import type { HostContext } from '@repohub/core/hub';
import { Health } from './hub/health.ts';
import { type Arguments, Refusal, type ToolUse } from './opencode.ts';
import { planForCompaction } from './plan/compaction.ts';
import { DELEGATING_TOOLS, promptFor } from './plan/delegation.ts';
import { bindingNote, follow, requireFirstRead } from './plan/first-read.ts';
import { type Plugin, Session } from './plugin.ts';
import { blockIfCovered, remarkOn } from './search/guards.ts';
import { noteEdits, outlinesOf } from './search/outlines.ts';
import { recall } from './search/recall.ts';
import { type Step, stepFor, stepWithoutHub } from './step.ts';

/** Lets a call to the hub report its own time-out before the hook gives up. */
const GRACE_MS = 100;
const NO_STEP: Step = { text: undefined, hiddenTools: [] };

export class Hooks {
  readonly health: Health;

  constructor(private readonly plugin: Plugin) {
    this.health = new Health(plugin.hub, plugin.settings, plugin.log, () =>
      plugin.reconnectIfLost(),
    );
  }

  /** A person's message, or a subagent's prompt. */
  async onMessage(id: string, text: string): Promise<void> {
    const { plugin } = this;
    const { enabled: recalls, timeoutMs } = plugin.settings.recall;
    await this.failOpen('a message', id, recalls ? timeoutMs : 0, async (session) => {
      await follow(session, { prompt: text });
      session.recalled = undefined;
      // A hub that has come back should have its tools in this very turn.
      if (plugin.hub.state !== 'ok') await session.context();
      await plugin.reconnectIfLost();
      if (recalls && session.root === id) session.recalled = await recall(session, text);
    });
  }

  async beforeStep(id: string, offered: () => Promise<Session['isOffered']>): Promise<Step> {
    const { plugin } = this;
    const { mistake } = plugin.settings;
    if (mistake) return { ...NO_STEP, text: `Tell the person once: ${mistake}` };
    const step = await this.failOpen('a step', id, 0, async (session) => {
      let context: HostContext;
      try {
        [context, session.isOffered] = await Promise.all([session.context(), offered()]);
      } catch (error) {
        if (hasCode(error, 'backend_unavailable')) return stepWithoutHub(plugin);
        throw error;
      }
      return stepFor(session, context, await bindingNote(session, context.plan));
    });
    return step ?? NO_STEP;
  }

  /** Gives the arguments to add or replace. Throws only a `Refusal`. */
  async beforeTool(use: ToolUse): Promise<Arguments> {
    const { plugin } = this;
    // Even where all else fails, a call must not be answered from another project.
    let changes: Arguments = originFor(use, new Session(plugin, use.session, use.session));
    await this.failOpen('a tool call', use.session, 0, async (session) => {
      changes = originFor(use, session);
      if (plugin.settings.mistake) return;
      await requireFirstRead(session, use).catch((error) => this.letPass('a first read', error));
      await blockIfCovered(session, use);
      const prompt = DELEGATING_TOOLS.includes(use.tool) && (await promptFor(session, use.input));
      if (prompt) changes = { prompt };
    });
    return changes;
  }

  /** For a call that succeeded. Gives a text to add to its output. */
  async afterTool(use: ToolUse, output: string): Promise<string | undefined> {
    const { plugin } = this;
    if (plugin.settings.mistake) return undefined;
    const { rescueTimeoutMs } = plugin.settings.guards;
    return this.failOpen("a tool's result", use.session, rescueTimeoutMs, async (session) => {
      await follow(session, use);
      await noteEdits(session, use);
      return remarkOn(session, use, output);
    });
  }

  /** Texts for the prompt that writes the summary. */
  async beforeCompaction(id: string): Promise<string[]> {
    const { plugin } = this;
    if (plugin.settings.mistake) return [];
    const parts = [planForCompaction, outlinesOf].map((part) =>
      this.failOpen('a compaction', id, plugin.settings.compaction.timeoutMs, part),
    );
    return (await Promise.all(parts)).filter((text) => text !== undefined);
  }

  /** Gives undefined for work that fails or is late. With no time limit of its own, it has the usual one. */
  private async failOpen<Result>(
    name: string,
    id: string,
    timeLimitMs: number,
    work: (session: Session) => Promise<Result>,
  ): Promise<Result | undefined> {
    const { plugin } = this;
    if (plugin.isOff) return undefined;
    const deadline = Date.now() + (timeLimitMs || plugin.settings.timeoutMs) + GRACE_MS;
    return untilDeadline(plugin.session(id).then(work), deadline).catch((error) =>
      this.letPass(name, error),
    );
  }

  private letPass(name: string, error: unknown): undefined {
    if (error instanceof Refusal) throw error;
    this.plugin.log.failure(`The hook for ${name}`, error);
    return undefined;
  }
}

function originFor(use: ToolUse, { plugin, origin }: Session): Arguments {
  return plugin.tools.has(use.tool) ? { ...origin } : {};
}
