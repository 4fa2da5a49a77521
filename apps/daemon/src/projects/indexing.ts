import type { SearchService } from '@repohub/search';
import type { Logger } from 'pino';
import { type ProjectRegistry, toProject } from './project-registry.ts';
import type { ProjectRow } from './project-store.ts';

/** How often to look for project folders that have gone or come back. */
const PROJECT_CHECK_INTERVAL_MS = 30_000;

export interface IndexProgress {
  isBuilding: boolean;
  done: number;
  total: number;
  problems: string[];
}

/** Keeps search told which projects there are. */
export class Indexing {
  private readonly timer: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    private readonly search: SearchService,
    private readonly registry: ProjectRegistry,
    private readonly log: Logger,
  ) {
    registry.store.on('changed', () => this.follow());
    this.timer = setInterval(() => this.follow(), PROJECT_CHECK_INTERVAL_MS).unref();
    void this.follow();
  }

  /** For progress bars, whose polling should not count as use of the `status` tool. */
  async progressOf(rows: ProjectRow[]): Promise<IndexProgress> {
    const statuses = await this.search.status(this.available(rows).map(toProject));
    return {
      isBuilding: statuses.some((status) => status.state === 'building'),
      done: statuses.reduce((sum, status) => sum + status.indexedFiles, 0),
      total: statuses.reduce((sum, status) => sum + status.files, 0),
      problems: statuses.flatMap((status) => status.buildProblem ?? []),
    };
  }

  close(): void {
    this.isClosed = true;
    clearInterval(this.timer);
  }

  private available(rows: ProjectRow[]): ProjectRow[] {
    return rows.filter((row) => !this.registry.problemWith(row));
  }

  private async follow(): Promise<void> {
    try {
      this.registry.dropVanishedWorktrees();
      const { active } = this.registry.store;
      await this.search.follow(
        this.available(active).map(toProject),
        active.flatMap((row) => [row.id, row.repositoryId]),
      );
    } catch (error) {
      if (!this.isClosed)
        this.log.warn({ err: error }, 'the indexed projects could not be updated');
    }
  }
}
