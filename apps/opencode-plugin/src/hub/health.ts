import { isLoopback } from '@repohub/core/hub';
import type { Logger } from '../opencode.ts';
import type { Settings } from '../settings/schema.ts';
import type { HubLink, HubState } from './hub-link.ts';
import { startHub } from './program.ts';

const FIRST_RETRY_MS = 500;

/** Probes the hub, ever less often while it is away, and starts it if the person has asked for that. */
export class Health {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failures = 0;
  /** Just after an outage the host's first try to connect can still fail, so probes stay frequent. */
  private successes = Number.POSITIVE_INFINITY;
  private mayStart = true;
  private isStopped = false;

  constructor(
    private readonly hub: HubLink,
    private readonly settings: Settings,
    private readonly log: Logger,
    private readonly onHealthy: () => Promise<void>,
  ) {}

  start(): void {
    if (!this.settings.health.enabled) return;
    this.hub.on('changed', (state) => this.onChange(state));
    if (this.hub.state === 'down') this.startOnce();
    this.probeIn(this.settings.health.initialDelayMs);
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
  }

  private onChange(state: HubState): void {
    this.log.note('health', this.hub.describe());
    this.failures = 0;
    if (state === 'ok') this.mayStart = true;
    else this.successes = 0;
    if (state === 'down') this.startOnce();
    this.probeIn(FIRST_RETRY_MS);
  }

  /** The hub is started once for each outage, so a hub that cannot start is not retried for ever. */
  private startOnce(): void {
    const url = new URL(this.hub.address.url);
    const isWanted = this.settings.health.autoStart && isLoopback(url.hostname);
    if (!isWanted || !this.mayStart || this.isStopped) return;
    this.mayStart = false;
    this.log.note('health', 'Starting the hub.');
    startHub(this.settings, url.port).catch((error) => this.log.failure('starting the hub', error));
  }

  private probeIn(delayMs: number): void {
    clearTimeout(this.timer);
    if (this.isStopped) return;
    this.timer = setTimeout(() => {
      this.probe().catch((error) => this.log.failure('probing', error));
    }, delayMs).unref();
  }

  private async probe(): Promise<void> {
    const { intervalMs, maxBackoffMs } = this.settings.health;
    const isHealthy = await this.hub.probe(this.settings.timeoutMs);
    this.failures = isHealthy ? 0 : this.failures + 1;
    this.successes = isHealthy ? this.successes + 1 : 0;
    const inARow = isHealthy ? this.successes : this.failures;
    this.probeIn(Math.min(FIRST_RETRY_MS * 2 ** inARow, isHealthy ? intervalMs : maxBackoffMs));
    if (isHealthy) await this.onHealthy();
  }
}
