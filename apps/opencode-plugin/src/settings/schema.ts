import * as z from 'zod';

const on = z.boolean().default(true);
const off = z.boolean().default(false);
const text = z.string().default('');

function count(usual: number, least: number, most: number): z.ZodDefault<z.ZodInt> {
  return z.int().min(least).max(most).default(usual);
}

function timeout(usual: number): z.ZodDefault<z.ZodInt> {
  return count(usual, 10, 30_000);
}

/** Every setting with its default. Those that codesearch's and opencode-workplan's plugins have keep their names. */
export const settingsSchema = z.strictObject({
  url: text,
  token: text,
  mcpServer: z.string().min(1).default('repohub'),
  stateDir: text,
  /** The Node that repohub was installed with, since OpenCode runs on another runtime. */
  node: z.string().min(1).default('node'),
  debug: off,
  timeoutMs: timeout(1000),
  scope: z
    .strictObject({
      enabled: on,
      inject: z.enum(['session', 'message', 'off']).default('session'),
      includeGroups: on,
      siblings: on,
      maxSiblings: count(12, 0, 100),
      warnUnindexed: on,
    })
    .prefault({}),
  guidance: z.strictObject({ enabled: on, file: text, text }).prefault({}),
  guards: z
    .strictObject({
      mode: z.enum(['off', 'nudge', 'prune', 'block']).default('nudge'),
      tools: z.array(z.string()).max(32).default(['grep', 'glob']),
      rescue: on,
      rescueLimit: count(5, 1, 50),
      rescueTimeoutMs: timeout(1500),
    })
    .prefault({}),
  health: z
    .strictObject({
      enabled: on,
      intervalMs: count(30_000, 50, 86_400_000),
      initialDelayMs: count(1000, 0, 86_400_000),
      maxBackoffMs: count(60_000, 50, 86_400_000),
      reconnect: on,
      autoStart: off,
      startCommand: text,
    })
    .prefault({}),
  freshness: z.strictObject({ enabled: on, maxFiles: count(8, 1, 50) }).prefault({}),
  compaction: z
    .strictObject({
      enabled: on,
      maxFiles: count(3, 1, 50),
      timeoutMs: timeout(4000),
      budgetChars: count(2400, 100, 100_000),
    })
    .prefault({}),
  recall: z
    .strictObject({
      enabled: off,
      limit: count(3, 1, 20),
      timeoutMs: timeout(2500),
      budgetChars: count(1800, 100, 100_000),
    })
    .prefault({}),
  plan: z
    .strictObject({
      injectSystemContext: on,
      injectCompactionContext: on,
      systemContextMaxChars: count(8000, 500, 100_000),
      compactionContextMaxChars: count(24_000, 1000, 100_000),
      recentCompletedLimit: count(5, 0, 100),
      recentHistoryLimit: count(20, 0, 50),
      exemptAgents: z.array(z.string()).max(32).default(['task-splitter']),
    })
    .prefault({}),
  commands: z.strictObject({ enabled: on, indexCommand: text }).prefault({}),
  tools: z.strictObject({ scope: on }).prefault({}),
  skill: z.strictObject({ enabled: on, autoinvoke: on }).prefault({}),
  log: z
    .strictObject({
      scope: off,
      guidance: off,
      guards: on,
      rescue: on,
      health: on,
      recall: off,
      commands: on,
      delegation: on,
    })
    .prefault({}),
});

export type Settings = z.output<typeof settingsSchema> & {
  /** Why the person's settings could not be used. */
  mistake?: string;
};
