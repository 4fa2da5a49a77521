/** Who called, approved and changed what: a file of JSON lines for each day. It holds names and ids, never content. */
import { appendFileSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { HubError, messageOf } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import type { Logger } from 'pino';
import { DAY_MS, dayOf } from './days.ts';

/** Past this, a day's reads are no longer recorded, so that a flood of them cannot fill the disk. */
const DAY_BYTES_FOR_READS = 64 * 1024 * 1024;
const MAX_UNWRITTEN_BYTES = 1024 * 1024;
const FILE_NAME = /^\d{4}-\d\d-\d\d\.jsonl$/;

export const AUDIT_KINDS = ['read', 'change', 'approval', 'admin', 'access'] as const;

export interface AuditEntry {
  at: string;
  kind: (typeof AUDIT_KINDS)[number];
  who: string;
  address?: string;
  /** A tool, or an operation of the command line or the dashboard. */
  action: string;
  project?: string;
  /** The ids of what it was about. */
  subject?: string;
  /** `ok`, an error's code, or a decision. */
  outcome: string;
}

export interface AuditSettings {
  retentionDays: number;
  /** Whether calls are refused while it cannot be written. */
  isRequired: boolean;
}

/** The newest first. */
export function auditFilesIn(folder: string): string[] {
  const names = statIfPresent(folder)?.isDirectory()
    ? readdirSync(folder).filter((name) => FILE_NAME.test(name))
    : [];
  return names
    .sort()
    .reverse()
    .map((name) => path.join(folder, name));
}

export class AuditLog {
  private day = '';
  private dayBytes = 0;
  private unwritten = '';
  private readonly timer = setInterval(() => this.prune(), DAY_MS / 24).unref();

  constructor(
    readonly folder: string,
    private readonly settings: AuditSettings,
    private readonly log: Logger,
  ) {}

  /** Written before the reply is sent, so that a crash of the hub loses no line. */
  record(entry: Omit<AuditEntry, 'at'>): void {
    const at = new Date().toISOString();
    if (!at.startsWith(this.day) || this.day === '') {
      this.day = dayOf(Date.now());
      this.dayBytes = statIfPresent(this.file)?.size ?? 0;
    }
    const wasFull = this.dayBytes > DAY_BYTES_FOR_READS;
    if (wasFull && entry.kind === 'read') return;

    const line = `${JSON.stringify({ at, ...entry })}\n`;
    const wasFailing = this.unwritten !== '';
    if (this.unwritten.length < MAX_UNWRITTEN_BYTES) this.unwritten += line;
    this.dayBytes += line.length;
    const problem = this.flush();
    if (problem && !wasFailing) this.log.error(`the audit log cannot be written: ${problem}`);
    if (!wasFull && this.dayBytes > DAY_BYTES_FOR_READS) {
      this.record({
        kind: 'admin',
        who: 'repohub',
        action: 'audit.reads_left_out',
        outcome: 'limit_exceeded',
      });
    }
  }

  /** Lines that could not be written are tried again here. */
  isWritable(): boolean {
    return this.flush() === undefined;
  }

  requireWritable(): void {
    if (!this.settings.isRequired || this.isWritable()) return;
    throw new HubError(
      'backend_unavailable',
      'The hub cannot write its audit log, so it takes no calls. Ask its operator to check the state directory.',
    );
  }

  close(): void {
    clearInterval(this.timer);
    this.flush();
  }

  private get file(): string {
    return path.join(this.folder, `${this.day}.jsonl`);
  }

  /** Gives the cause of a failure. */
  private flush(): string | undefined {
    if (this.unwritten === '') return undefined;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      appendFileSync(this.file, this.unwritten, { mode: 0o600 });
      this.unwritten = '';
      return undefined;
    } catch (error) {
      // A full disk may have taken half a line.
      if (!this.unwritten.startsWith('\n')) this.unwritten = `\n${this.unwritten}`;
      return messageOf(error);
    }
  }

  /** Only a running hub does this, since only it knows the profile's retention. */
  prune(): void {
    const oldestKept = dayOf(Date.now() - this.settings.retentionDays * DAY_MS);
    try {
      for (const file of auditFilesIn(this.folder))
        if (path.basename(file) < oldestKept) rmSync(file);
    } catch (error) {
      this.log.warn(`old audit files cannot be deleted: ${messageOf(error)}`);
    }
  }
}
