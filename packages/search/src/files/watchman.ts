import path from 'node:path';
import { messageOf, preview, untilDeadline } from '@repohub/core';
import { Client } from 'fb-watchman';
import pLimit from 'p-limit';
import { isRemoteMount } from './remote-mounts.ts';
import type { OnChange, TreeWatcher } from './tree-watcher.ts';
import { blindSpotsOf } from './watchman-config.ts';

/** After this long, a sweep is the quicker way to an answer. */
const PATIENCE_MS = 250;
const SYNC_TIMEOUT_MS = 10_000;
const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 300_000;
/** On macOS some events of a burst, such as a checkout, can come after Watchman has vouched. */
const BURST_FILES = 100;
const BURST_ECHO_MS = 2000;
/** Watchman says this of a folder that it could not open, and may not watch it later either. */
const LOST_FOLDER = /Marking this portion of the tree deleted/;

interface Changes {
  clock: string;
  is_fresh_instance: boolean;
  warning?: string;
  files: { name: string; exists: boolean; new: boolean; type: string }[];
}

/**
 * Asks the user's Watchman what has changed. Watchman answers only once it has seen a file of its
 * own making, and so every earlier change. Whenever that is in doubt, the tree sweeps.
 */
export class WatchmanWatcher implements TreeWatcher {
  readonly backend = 'watchman';
  problem: string | undefined;
  private readonly listeners = new Map<string, OnChange>();
  /** The watched folders of which Watchman reports nothing, or not all. */
  private readonly blindSpots = new Set<string>();
  private isHidden: (folder: string) => boolean = () => false;
  private readonly inTurn = pLimit(1);
  private connection: Connection | undefined;
  private last: Pick<Changes, 'clock' | 'warning'> | undefined;
  private hasLostEvents = false;
  private isLagging = false;
  private burstEndsAt = 0;
  private failures = 0;
  private retryAt = 0;

  constructor(private readonly root: string) {}

  watch(folder: string, onChange: OnChange): (() => void) | undefined {
    if (isRemoteMount(folder)) return undefined;
    this.listeners.set(folder, onChange);
    if (this.isHidden(folder)) this.blindSpots.add(folder);
    return () => {
      // A newer watch of the same folder has taken over when the listener differs.
      if (this.listeners.get(folder) !== onChange) return;
      this.listeners.delete(folder);
      this.blindSpots.delete(folder);
    };
  }

  async settle(): Promise<boolean> {
    if (this.isLagging || performance.now() < this.retryAt) return false;
    // Nobody waits while Watchman starts, or first lists the project.
    const patience = this.last ? PATIENCE_MS : 0;
    const asking = this.catchUp(SYNC_TIMEOUT_MS);
    const hasAnswered = await untilDeadline(asking, Date.now() + patience);
    if (hasAnswered === undefined) {
      this.isLagging = true;
      void asking.then(() => {
        this.isLagging = false;
      });
    }
    if (!hasAnswered) return false;

    for (const folder of this.blindSpots) this.listeners.get(folder)?.();
    const hasEveryEvent = !this.hasLostEvents && performance.now() > this.burstEndsAt;
    this.hasLostEvents = false;
    return hasEveryEvent;
  }

  /** The watch stays, since other programs may share it. Watchman ends one that nobody uses. */
  async close(): Promise<void> {
    this.retryAt = Infinity;
    this.listeners.clear();
    this.connection?.end();
  }

  /** Reports what has changed since the last time, and gives whether Watchman said. */
  private catchUp(syncTimeout: number): Promise<boolean> {
    return this.inTurn(async () => {
      if (performance.now() < this.retryAt) return false;
      try {
        await this.askForChanges(this.connection ?? (await this.connect()), syncTimeout);
        this.problem = undefined;
        this.failures = 0;
        return true;
      } catch (error) {
        this.problem = preview(messageOf(error), 200);
        this.connection?.end();
        this.connection = undefined;
        this.last = undefined;
        const delay = Math.min(FIRST_RETRY_MS * 2 ** this.failures++, MAX_RETRY_MS);
        this.retryAt = Math.max(this.retryAt, performance.now() + delay);
        return false;
      }
    });
  }

  private async connect(): Promise<Connection> {
    // Its notices only start indexing ahead of a search, so they need no barrier.
    const connection = new Connection(() => {
      if (this.inTurn.pendingCount === 0) void this.catchUp(0);
    });
    this.connection = connection;
    // `watch-project` could choose a folder above, with other files and another configuration.
    await connection.ask('watch', this.root);
    return connection;
  }

  private async askForChanges(connection: Connection, syncTimeout: number): Promise<void> {
    const { root, last } = this;
    const { clock, warning, files, is_fresh_instance } = await connection.ask<Changes>(
      'query',
      root,
      {
        ...(last ? { since: last.clock } : { expression: ['false'] }),
        fields: ['name', 'exists', 'new', 'type'],
        empty_on_fresh_instance: true,
        sync_timeout: syncTimeout,
      },
    );
    if (warning && LOST_FOLDER.test(warning)) throw new Error(warning);
    const isNewWatch = !last || is_fresh_instance;
    if (isNewWatch) await this.adoptWatch(connection, clock);
    // A warning counts the times that Watchman lost events and listed the project again.
    if (isNewWatch || warning !== last.warning) this.hasLostEvents = true;
    if (files.length >= BURST_FILES) this.burstEndsAt = performance.now() + BURST_ECHO_MS;
    for (const file of files) this.report(file);
    this.last = { clock, warning };
  }

  /** A watch keeps the configuration with which it began, whatever the file says by now. */
  private async adoptWatch(connection: Connection, since: string): Promise<void> {
    const { root, blindSpots } = this;
    const { config } = await connection.ask<{ config: Record<string, unknown> }>(
      'get-config',
      root,
    );
    this.isHidden = blindSpotsOf(root, config);
    blindSpots.clear();
    for (const folder of this.listeners.keys()) if (this.isHidden(folder)) blindSpots.add(folder);
    const notices = { since, fields: ['exists'], empty_on_fresh_instance: true };
    await connection.ask('subscribe', root, 'repohub', notices);
  }

  private report({ name, exists, new: isNew, type }: Changes['files'][number]): void {
    const file = `${this.root}/${name}`;
    const ofItself = this.listeners.get(file);
    // A folder is named with each change in it, and its name would have all below it walked.
    if (ofItself && exists && !isNew && type === 'd') {
      ofItself();
      return;
    }
    const ofParent = this.listeners.get(path.dirname(file));
    ofParent?.(path.basename(file));
    // Only a listing shows a rename that changed just the case.
    if (!exists) ofParent?.();
  }
}

/** Watchman's client, whose commands here fail with the connection rather than wait for ever. */
class Connection {
  private readonly client = new Client();
  private readonly waiting = new Set<(error: Error) => void>();
  private failure: Error | undefined;

  constructor(onNotice: () => void) {
    this.client.on('subscription', onNotice);
    this.client.on('error', (error) => this.end(error));
    // The client would connect anew by itself, to a Watchman that knows nothing of the project.
    this.client.on('end', () => this.end());
    this.client.on('connect', () => this.failure && this.client.end());
  }

  ask<Reply>(...command: unknown[]): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.waiting.add(reject);
      this.client.command(command as ['query'], (error, reply) => {
        this.waiting.delete(reject);
        if (error) reject(error);
        else resolve(reply as Reply);
      });
    });
  }

  end(failure = new Error('the connection was closed')): void {
    this.failure ??= failure;
    for (const reject of this.waiting) reject(this.failure);
    this.client.end();
  }
}
