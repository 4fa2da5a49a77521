/** All language servers: one for each worktree and language, shared by every agent. */

import path from 'node:path';
import { messageOf, type Project, preview, untilDeadline } from '@repohub/core';
import type { ProjectFiles } from '../files/project-files.ts';
import { isRefusal } from './connection.ts';
import {
  installedCommandOf,
  languageIdOf,
  programOf,
  type ServerDefinition,
  type ServerSettings,
  serversOf,
} from './known-servers.ts';
import { type FileChange, LanguageServer } from './language-server.ts';
import { memoryByGroup } from './server-process.ts';

const INSPECTION_MS = 2000;
/** Once a server has been busy for so long, further calls do not wait for it. */
export const PATIENCE_MS = 4000;
/** After its first failure a server starts again at once. The pauses then grow. */
const PAUSES_MS = [0, 10_000, 60_000, 600_000];
const FAILURES_FORGOTTEN_MS = 30 * 60_000;

/** `barred`: no one could approve it, since the runner is off. */
export type Permission = 'allowed' | 'unapproved' | 'barred';

export type PermissionSource = (project: Project, programId: string) => Promise<Permission>;

/** Why no server answered. Only one that is `unavailable` was expected to. */
export interface ServerAbsence {
  server: string;
  reason: Exclude<Permission, 'allowed'> | 'not_installed' | 'unavailable';
  /** The end of a sentence that starts with the server. */
  detail: string;
}

export type Consultation<Result> = { server: string; result: Result } | ServerAbsence;

export interface ServerStatus {
  name: string;
  state: 'loading' | 'ready' | 'stopped';
  pid?: number;
  memory_bytes?: number;
  /** Why it stopped. */
  problem?: string;
}

/** What the pool knows of one project's server, running or not. */
interface Slot {
  name: string;
  server?: LanguageServer;
  memoryBytes?: number;
  failure?: { detail: string; count: number; at: number };
}

export class ServerPool {
  private readonly definitions: ServerDefinition[];
  private readonly slots = new Map<string, Map<string, Slot>>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly settings: ServerSettings,
    private readonly indexDirectory: string,
    private readonly permissionFor: PermissionSource,
  ) {
    this.definitions = serversOf(settings);
  }

  definitionFor(file: string): ServerDefinition | undefined {
    return this.definitions.find((definition) => languageIdOf(definition, file));
  }

  noteChange(projectId: string, file: string, change: FileChange): void {
    for (const slot of this.slots.get(projectId)?.values() ?? [])
      slot.server?.noteChange(file, change);
  }

  /** Starts the server if need be. A question that outlasts the deadline goes on, so the next is quicker. */
  async consult<Result>(
    definition: ServerDefinition,
    { project, files, deadline }: { project: Project; files: ProjectFiles; deadline: number },
    question: (server: LanguageServer) => Promise<Result>,
  ): Promise<Consultation<Result>> {
    const { name } = definition;
    const absent = (reason: ServerAbsence['reason'], detail: string): ServerAbsence => ({
      server: name,
      reason,
      detail,
    });
    const command = installedCommandOf(definition, project.root);
    if (!command) return absent('not_installed', `is not installed (${definition.howToInstall})`);
    const { id } = programOf(definition);
    const permission = await this.permissionFor(project, id);
    if (permission === 'barred') return absent(permission, 'cannot start while the runner is off');
    if (permission === 'unapproved') {
      const call = JSON.stringify({ action: 'grant', capability_id: id });
      return absent(permission, `needs a person's approval: runtime_access ${call} asks for it`);
    }

    // Reading the tree makes it report every edit so far.
    await files.tree.read(() => undefined);
    const slot = this.slotOf(project.id, name);
    if (slot.server?.needsRestart) this.stop(slot);
    if (!slot.server && isPaused(slot)) return absent('unavailable', slot.failure?.detail ?? '');
    const server = slot.server ?? this.start(slot, definition, command, project);
    const earlierFailure = slot.failure;
    const isStuck = Date.now() - (server.busySince ?? Date.now()) > PATIENCE_MS;
    if (isStuck) server.usedAt = Date.now();
    try {
      const asking = isStuck
        ? undefined
        : server.ask(async () => ({ result: await question(server) }));
      const answer = asking && (await untilDeadline(asking, deadline));
      const { loadProblem } = server.connection;
      if (loadProblem)
        return absent('unavailable', `could not load the project (${preview(loadProblem, 200)})`);
      if (answer) return { server: name, ...answer };
      return absent(
        'unavailable',
        server.isLoaded
          ? 'has not answered in time (ask again shortly)'
          : 'is still loading (ask again shortly)',
      );
    } catch (error) {
      const isLost = !isRefusal(error) && (await untilDeadline(server.process.ending, deadline));
      const { failure } = slot;
      if (failure && failure !== earlierFailure) return absent('unavailable', failure.detail);
      return absent(
        'unavailable',
        isLost ? 'was stopped meanwhile' : `refused (${preview(messageOf(error), 200)})`,
      );
    }
  }

  statusOf(projectId: string): ServerStatus[] {
    return [...(this.slots.get(projectId)?.values() ?? [])].flatMap(
      ({ name, server, memoryBytes, failure }): ServerStatus | [] => {
        if (!server) return failure ? { name, state: 'stopped', problem: failure.detail } : [];
        const state = server.isLoaded ? 'ready' : 'loading';
        return { name, state, pid: server.process.child.pid, memory_bytes: memoryBytes };
      },
    );
  }

  closeProject(projectId: string): void {
    for (const slot of this.slots.get(projectId)?.values() ?? []) this.stop(slot);
    this.slots.delete(projectId);
  }

  private slotOf(projectId: string, name: string): Slot {
    const own = this.slots.get(projectId) ?? new Map<string, Slot>();
    const slot = own.get(name) ?? { name };
    this.slots.set(projectId, own.set(name, slot));
    return slot;
  }

  private start(
    slot: Slot,
    definition: ServerDefinition,
    command: string[],
    given: Project,
  ): LanguageServer {
    // A server serves every token, whichever one was first to ask.
    const { offLimits: _, ...project } = given;
    const scratch = path.join(this.indexDirectory, project.id, 'servers', definition.name);
    const server = new LanguageServer(definition, command, project, scratch);
    slot.server = server;
    const fail = (problem: string): unknown => slot.server === server && this.stop(slot, problem);
    void server.process.ending.then(fail);
    server.initialized.catch(
      (error) => isRefusal(error) && fail(`refused to start (${preview(messageOf(error), 200)})`),
    );
    this.scheduleInspection();
    return server;
  }

  /** With a `problem`, it is a failure, after which the next start may have to wait. */
  private stop(slot: Slot, problem?: string, leastCount = 1): void {
    slot.server?.process.kill();
    slot.server = undefined;
    slot.memoryBytes = undefined;
    if (!problem) return;
    const { at = 0, count = 0 } = slot.failure ?? {};
    const earlier = Date.now() - at < FAILURES_FORGOTTEN_MS ? count : 0;
    slot.failure = { detail: problem, count: Math.max(earlier + 1, leastCount), at: Date.now() };
  }

  private scheduleInspection(): void {
    const { idleMs, requestMs } = this.settings;
    this.timer ??= setTimeout(
      async () => {
        // What cannot be measured now is measured at the next turn.
        await this.inspect().catch(() => undefined);
        this.timer = undefined;
        if (this.running.length > 0) this.scheduleInspection();
      },
      Math.min(INSPECTION_MS, idleMs, requestMs),
    );
  }

  /** The least recently used come first. */
  private get running(): (Slot & { server: LanguageServer })[] {
    return [...this.slots.values()]
      .flatMap((own) => [...own.values()])
      .filter((slot): slot is Slot & { server: LanguageServer } => slot.server !== undefined)
      .sort((left, right) => left.server.usedAt - right.server.usedAt);
  }

  private async inspect(): Promise<void> {
    const { idleMs, requestMs } = this.settings;
    for (const slot of this.running) {
      const { server } = slot;
      if (!server) continue;
      const permission = await this.permissionFor(server.project, programOf(server.definition).id);
      if (slot.server !== server) continue;
      const { waitingSince } = server.connection;
      if (waitingSince && Date.now() - waitingSince > requestMs)
        this.stop(slot, `left a request unanswered for ${requestMs / 1000} s, and was stopped`);
      else if (permission !== 'allowed' || (!waitingSince && Date.now() - server.usedAt > idleMs))
        this.stop(slot);
    }
    await this.keepWithinBudget();
  }

  private async keepWithinBudget(): Promise<void> {
    const { memoryBytes: budget } = this.settings;
    const memory = await memoryByGroup();
    for (const slot of this.running) {
      slot.memoryBytes = memory.get(slot.server.process.child.pid ?? -1) ?? 0;
      const problem = `needs more than the ${Math.round(budget / 1e6)} MB of language_servers.memory_mb, and was stopped`;
      if (slot.memoryBytes > budget) this.stop(slot, problem, PAUSES_MS.length);
    }
    const { running } = this;
    const total = (): number => running.reduce((sum, { memoryBytes = 0 }) => sum + memoryBytes, 0);
    for (const slot of running) if (total() > budget) this.stop(slot);
  }
}

function isPaused({ failure }: Slot): boolean {
  if (!failure) return false;
  const pause = PAUSES_MS[Math.min(failure.count, PAUSES_MS.length) - 1] ?? 0;
  return Date.now() < failure.at + pause;
}
