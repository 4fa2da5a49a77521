/** Which paths a watcher follows, and when it last named each. What was checked after that is unchanged. */
import pLimit from 'p-limit';

/** After that, the disk is the quicker one to ask. */
const PATIENCE_MS = 100;

export interface ChangesQuestion {
  root: string;
  /** That of the last answer. */
  mark: string | undefined;
  deadline: number;
}

/** It holds every change that was made before the question. Paths start at the root, and each ends with NUL. */
export interface WatchedChanges {
  mark: string;
  /** The last mark was of no use, so `changed` names all that is followed. */
  isWhole: boolean;
  /** Followed files and folders that may have changed. */
  changed: string;
  /** What is gone, or no longer followed. */
  dropped: string;
}

/** Undefined where no watcher can vouch for the folder. */
export type AskWatcher = (question: ChangesQuestion) => Promise<WatchedChanges | undefined>;

export class WatchedPaths {
  /** By `process.hrtime`. */
  private readonly namedAt = new Map<string, bigint>();
  private readonly inTurn = pLimit(1);
  private mark: string | undefined;

  constructor(
    private readonly root: string,
    private readonly ask: AskWatcher,
  ) {}

  /** Gives whether the watcher answered. Only then does `vouchesFor` hold. */
  catchUp(): Promise<boolean> {
    return this.inTurn(async () => {
      const { root, mark, namedAt } = this;
      const question = { root, mark, deadline: Date.now() + PATIENCE_MS };
      const changes = await this.ask(question).catch(() => undefined);
      if (!changes) return false;
      const now = process.hrtime.bigint();
      if (changes.isWhole) namedAt.clear();
      for (const path of changes.changed.split('\0').slice(0, -1)) namedAt.set(path, now);
      for (const path of changes.dropped.split('\0').slice(0, -1)) namedAt.delete(path);
      this.mark = changes.mark;
      return true;
    });
  }

  vouchesFor(path: string, checkedAt: bigint): boolean {
    return (this.namedAt.get(path) ?? checkedAt) < checkedAt;
  }
}
