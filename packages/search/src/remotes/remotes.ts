import {
  type ErrorCode,
  HubError,
  type RemoteFile,
  type RemotePlace,
  systemCode,
  untilDeadline,
} from '@repohub/core';
import { residentThread, ThreadPool } from '@repohub/core/threads';
import { TOO_LATE } from './problems.ts';
import type { RemoteJobs } from './remote-thread.ts';
import type { RemoteSettings } from './zoekt-client.ts';

/** How long past its deadline the thread may take to hand over what it has. */
const GRACE_MS = 200;
const FAULTS_OF_A_SERVER: ErrorCode[] = [
  'backend_unavailable',
  'deadline_exceeded',
  'limit_exceeded',
];

/** The HTTP thread's handle on the remote thread, which starts with the first question. */
export class Remotes {
  private thread: ThreadPool<RemoteJobs> | undefined;

  constructor(private readonly settings: RemoteSettings[]) {}

  /** Gives the `problem` of a server that fails, and throws what the caller got wrong. */
  async ask<Name extends keyof RemoteJobs>(
    name: Name,
    job: Parameters<RemoteJobs[Name]>[0],
  ): Promise<Awaited<ReturnType<RemoteJobs[Name]>> | { problem: string }> {
    const entry = new URL('./remote-thread.js', import.meta.url);
    this.thread ??= new ThreadPool(entry, residentThread(this.settings));
    try {
      const answer = await untilDeadline(this.thread.run(name, job), job.deadline + GRACE_MS);
      return answer ?? { problem: TOO_LATE };
    } catch (error) {
      // What a server sends must not cost the projects their answer, even if it ends the thread.
      if (!(error instanceof HubError))
        return {
          problem: `the hub failed on its answer (${systemCode(error) ?? (error as Error).name})`,
        };
      if (!FAULTS_OF_A_SERVER.includes(error.code)) throw error;
      return { problem: error.message };
    }
  }

  /** `shorter` are other readings of where the path ends, for when `place` is no file. */
  async read(
    { remote, rest }: RemotePlace,
    deadline: number,
    shorter: string[] = [],
  ): Promise<RemoteFile & { spelling: number }> {
    const file = await this.ask('read', { remote, spellings: [rest, ...shorter], deadline });
    if (!('problem' in file)) return file;
    throw new HubError(
      'backend_unavailable',
      `The remote ${remote} cannot be read: ${file.problem}.`,
    );
  }

  async close(): Promise<void> {
    await this.thread?.close();
  }
}
