import { HubError, nameSome, sha256Of } from '@repohub/core';
import { PathPattern, readProjectFile } from '@repohub/core/contents';
import { GlobError } from '@repohub/core/files';
import type { Checkout } from '@repohub/core/git';
import { MAX_CHECKLIST_BYTES } from '../imported-reports/checklist.ts';
import type { Fields } from '../payloads.ts';
import type { StoredRecord, Validity } from '../record.ts';
import type { ReportImports } from '../store/record-store.ts';
import { type Coverage, type CoveredFiles, coverageOf, isReport } from './covered-files.ts';
import type { FileWork } from './file-work.ts';

const RUN_NOTE = 'run_inspect says whether it still speaks for the files.';

export interface Standing {
  validity: Validity;
  reason?: string;
}

/** The commit that a report ran on, if it says that nothing was uncommitted. */
export function cleanCommitOf({ subject }: Fields<'verification'>): string | undefined {
  return (subject?.dirty === false && subject.git_commit) || undefined;
}

/** Says whether verification records still speak for one worktree's files, for one call. */
export class EvidenceJudge {
  private readonly hashed = new Map<string, Promise<CoveredFiles>>();

  constructor(
    private readonly checkout: Checkout,
    private readonly deadline: number,
    private readonly fileWork: FileWork,
    private readonly imports: ReportImports,
  ) {}

  /** Records of other kinds keep the validity that they have. */
  async judge(record: StoredRecord, namesFiles: boolean): Promise<Standing> {
    const { kind, validity, fields } = record;
    if (kind === 'run') return { validity, reason: RUN_NOTE };
    if (kind !== 'verification' || validity === 'superseded') return { validity };
    try {
      const standing = await this.compare(record, namesFiles);
      if (standing.validity !== 'current' || !fields.truncated) return standing;
      return { validity: 'unknown', reason: 'The report is truncated.' };
    } catch (error) {
      if (!(error instanceof HubError || error instanceof GlobError)) throw error;
      return { validity: 'unknown', reason: `Its files could not be compared: ${error.message}` };
    }
  }

  filesOf(coverage: Coverage): Promise<CoveredFiles> {
    const { deadline } = this;
    const key = JSON.stringify(coverage);
    const job = { root: this.checkout.root, coverage, deadline };
    const files = this.hashed.get(key) ?? this.fileWork.run('hashFiles', job, deadline);
    this.hashed.set(key, files);
    return files;
  }

  async againstCommit(commit: string, coverage: Coverage): Promise<Standing> {
    const differences = await this.checkout.differencesFrom(commit);
    if (!differences) {
      const head = await this.checkout.head();
      const reason =
        `It ran on commit ${commit}, which cannot be compared with this worktree. ${this.checkout.problem ?? ''}`.trim();
      return { validity: head && head !== commit ? 'stale' : 'unknown', reason };
    }
    const patterns = coverage.patterns.map((glob) => new PathPattern(glob));
    const matters = (path: string): boolean =>
      !isReport(coverage, path) &&
      // Git names a submodule, and not the files that differ in it.
      patterns.some((pattern) => pattern.covers(path) || pattern.liesBelow(path));
    const changed = [...new Set(differences.map((file) => file.path))].filter(matters);
    return changed.length === 0 ? { validity: 'current' } : staleBy(changed);
  }

  private async compare(
    record: StoredRecord<'verification'>,
    namesFiles: boolean,
  ): Promise<Standing> {
    const { fields } = record;
    const coverage = coverageOf(fields);
    const reason = fields.import_note || undefined;
    if (this.hasChecklistChanged(fields)) return staleBy([fields.checklist_path]);
    if (fields.applies_to_hash) {
      const now = await this.filesOf(coverage);
      if (now.digest === fields.applies_to_hash) return { validity: 'current', reason };
      const before = namesFiles ? this.imports.of(record.key)?.fileHashes : undefined;
      return before ? staleBy(differingPaths(before, now.hashes)) : { validity: 'stale' };
    }

    const commit = cleanCommitOf(fields);
    const isGitEnough = coverage.patterns.length > 0 && !fields.covers_untracked;
    if (commit && isGitEnough) return this.againstCommit(commit, coverage);
    return {
      validity: record.validity === 'stale' ? 'stale' : 'unknown',
      reason: reason ?? 'The files that it ran on were not recorded.',
    };
  }

  /** A record from RepoPlane does not say where its checklist is. */
  private hasChecklistChanged(fields: Fields<'verification'>): boolean {
    const path = fields.checklist_path;
    if (!path) return false;
    try {
      const { bytes } = readProjectFile(this.checkout, path, 'checklist', MAX_CHECKLIST_BYTES);
      return sha256Of(bytes) !== fields.checklist_hash;
    } catch (error) {
      if (error instanceof HubError) return true;
      throw error;
    }
  }
}

function differingPaths(beforeJson: string, nowJson: string): string[] {
  const before = new Map(Object.entries(JSON.parse(beforeJson)));
  const now = new Map(Object.entries(JSON.parse(nowJson)));
  const paths = new Set([...before.keys(), ...now.keys()]);
  return [...paths].filter((path) => before.get(path) !== now.get(path)).sort();
}

function staleBy(paths: string[]): Standing {
  return { validity: 'stale', reason: `Changed since the report: ${nameSome(paths)}.` };
}
