/** Projects whose records and plans another one could adopt, as after a fresh clone. */

import type { Owners } from '@repohub/core';
import {
  type BriefingPart,
  type BriefingRequest,
  type BriefingSource,
  type Counts,
  describeCounts,
  IMPORTANCE,
  type Project,
  sumCounts,
  type Warning,
} from '@repohub/core';
import type { Database } from '@repohub/core/database';
import { DAY_MS } from '../activity/days.ts';
import { adoptions } from '../capabilities.ts';
import type { ProjectRow, ProjectStore } from './project-store.ts';

/** Whoever has not adopted them by then does not want them. */
const REMINDING_MS = 30 * DAY_MS;

export interface EarlierProject {
  id: string;
  alias: string;
  path: string;
  removed_at: string | null;
  records: number;
  plans: number;
  /** Those two, and every other kind of thing that it would hand over. */
  counts: Counts;
}

export class EarlierProjects implements BriefingSource {
  constructor(
    private readonly store: ProjectStore,
    private readonly database: Database,
  ) {}

  /** Each of `rows`, registered or not, that has stored things which `heir` lacks. */
  of(heir: Owners, rows: ProjectRow[] = this.store.all): EarlierProject[] {
    return rows
      .filter((row) => row.id !== heir.id)
      .map((row) => {
        const counts = sumCounts(adoptions().map(({ count }) => count(this.database, row, heir)));
        const { records = 0, plans = 0 } = counts;
        const { id, alias, root: path, removedAt: removed_at } = row;
        return { id, alias, path, removed_at, records, plans, counts };
      })
      .filter(({ counts }) => Object.values(counts).some(Boolean));
  }

  /** One for each checkout that this one has replaced, and whose work now seems to be gone. */
  warningsFor(heir: Owners & Pick<Project, 'alias'>): Warning[] {
    const checkouts = this.store.ofRepository(heir.repositoryId);
    const replaced = this.store.all.filter(
      (row) =>
        row.repositoryId !== heir.repositoryId &&
        checkouts.some(
          ({ root, createdAt }) =>
            root === row.root && Date.now() - Date.parse(createdAt) < REMINDING_MS,
        ),
    );
    return this.of(heir, replaced).map(({ id, counts }) => ({
      code: 'earlier_checkout',
      project: heir.alias,
      message:
        `An earlier checkout in the place of ${heir.alias} has ${describeCounts(counts, ['records', 'plans']).join(' and ')}, ` +
        `which this one does not see. A person hands them over with ` +
        `repohub project adopt ${id} --project ${heir.alias}`,
    }));
  }

  async brief({ project }: BriefingRequest): Promise<BriefingPart> {
    const lines = this.warningsFor(project).map(({ message }) => ({
      text: message,
      importance: IMPORTANCE.urgent,
    }));
    return { sections: [{ name: 'project', lines }] };
  }
}
