import type { Project } from '@repohub/core';
import { Checkout } from '@repohub/core/git';
import type { CodeSite } from '../code-index/code-site.ts';
import type { OpenIndexes } from '../engine/open-indexes.ts';
import type { Filters } from '../files/filters.ts';
import { filtersFor } from '../files/filters.ts';
import type { CodeJobs } from '../threads/code-thread.ts';
import { findDependents, findUsages } from './find-references.ts';
import { findSymbols } from './find-symbols.ts';
import type { Errand } from './mentions.ts';
import type { SymbolQuery } from './symbol-query.ts';
import type { TagFindings } from './tag-files.ts';

export interface NavigationJob {
  project: Project;
  filters: Filters;
  /** The argument that gave `filters.root`. */
  rootField: string;
  enough: number;
  deadline: number;
}

export interface CheckedTags extends TagFindings {
  /** The commit that the project's files are, if nothing is uncommitted. */
  cleanCommit: string | undefined;
}

type FileTask = 'readOutline' | 'readChunk' | 'readContents';
type FileJob<Name extends FileTask> = Omit<Parameters<CodeJobs[Name]>[0], 'site'> & {
  project: Project;
  deadline: number;
};

/** The index thread's tasks for `find`, `explore`, `get_chunk` and mode `symbol`. */
export function navigationJobs(indexes: OpenIndexes) {
  const { workers } = indexes;
  const { prompt } = workers.code;
  const siteOf = (project: Project): CodeSite => ({
    ...indexes.get(project).site,
    offLimits: project.offLimits,
  });
  const errandOf = ({ project, filters, rootField, deadline }: NavigationJob): Errand => {
    return {
      project,
      index: indexes.get(project),
      workers,
      filters: filtersFor(project, filters, rootField),
      deadline,
    };
  };

  return {
    symbols: (job: NavigationJob & { query: SymbolQuery }) =>
      findSymbols(errandOf(job), job.query, job.enough),
    usages: (job: NavigationJob & { name: string }) =>
      findUsages(errandOf(job), job.name, job.enough),
    dependents: (job: NavigationJob & { name: string; isOnePerFile: boolean }) =>
      findDependents(errandOf(job), job),
    readOutline: (job: FileJob<'readOutline'>) =>
      prompt.run('readOutline', { ...job, site: siteOf(job.project) }, job.deadline),
    readChunk: (job: FileJob<'readChunk'>) =>
      prompt.run('readChunk', { ...job, site: siteOf(job.project) }, job.deadline),
    readContents: (job: FileJob<'readContents'>) =>
      prompt.run('readContents', { ...job, site: siteOf(job.project) }, job.deadline),

    async tags(
      job: NavigationJob & { query: SymbolQuery; indexes: string[] },
    ): Promise<CheckedTags> {
      const { project, query, enough, deadline } = job;
      const { root } = project;
      const tagsJob = {
        root,
        indexes: job.indexes,
        filters: errandOf(job).filters,
        query,
        enough,
        deadline,
      };
      const findings = await prompt.run('readTags', tagsJob, deadline);
      if (!findings.hits.some((hit) => hit.revision))
        return { ...findings, cleanCommit: undefined };
      const checkout = new Checkout(root, deadline);
      const [head, isDirty] = await Promise.all([checkout.head(), checkout.isDirty()]);
      return { ...findings, cleanCommit: isDirty === false ? head : undefined };
    },
  };
}
