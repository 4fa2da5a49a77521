import { HubError, nameSome, sha256Of } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import {
  differingPaths,
  type FileSet,
  type FileView,
  filesIn,
  Globs,
  listOf,
  type Snapshot,
} from '@repohub/core/file-sets';
import { GlobError, statIfPresent } from '@repohub/core/files';
import type { Checkout } from '@repohub/core/git';
import type { Fields } from '../payloads.ts';
import type { StoredRecord, Validity } from '../record.ts';
import type { ReportImports } from '../store/record-store.ts';
import { MAX_CHECKLIST_BYTES } from './checklist.ts';

const RUN_NOTE = 'run_inspect says whether it still speaks for the files.';

const GLOB_SIGNS = /[*?[{!\\]/g;

export interface JudgedValidity {
  validity: Validity;
  reason?: string;
}

/** The commit that a report ran on, if it says that nothing was uncommitted. */
export function cleanCommitOf({ subject }: Fields<'verification'>): string | undefined {
  return (subject?.dirty === false && subject.git_commit) || undefined;
}

/** Says whether verification records still speak for one worktree's files, for one call. */
export class ReportJudge {
  constructor(
    private readonly checkout: Checkout,
    private readonly files: FileView,
    private readonly imports: ReportImports,
  ) {}

  /** Records of other kinds keep the validity that they have. */
  async judge(record: StoredRecord, namesFiles: boolean): Promise<JudgedValidity> {
    const { kind, validity, fields } = record;
    if (kind === 'run') return { validity, reason: RUN_NOTE };
    if (kind !== 'verification' || validity === 'superseded') return { validity };
    try {
      const judged = await this.compare(record, namesFiles);
      if (judged.validity !== 'current' || !fields.truncated) return judged;
      return { validity: 'unknown', reason: 'The report is truncated.' };
    } catch (error) {
      if (!(error instanceof HubError || error instanceof GlobError)) throw error;
      return { validity: 'unknown', reason: `Its files could not be compared: ${error.message}` };
    }
  }

  async againstCommit(commit: string, set: FileSet): Promise<JudgedValidity> {
    const differences = await this.checkout.differencesFrom(commit);
    if (!differences) {
      const head = await this.checkout.head();
      const reason =
        `It ran on commit ${commit}, which cannot be compared with this worktree. ${this.checkout.problem ?? ''}`.trim();
      return { validity: head && head !== commit ? 'stale' : 'unknown', reason };
    }
    const globs = new Globs(set.globs);
    const report = new Globs(set.except ?? []);
    const matters = (path: string): boolean =>
      !report.covers(path) &&
      // Git names a submodule, and not the files that differ in it.
      (globs.covers(path) || globs.included.some((glob) => glob.liesBelow(path)));
    const changed = [...new Set(differences.map((file) => file.path))].filter(matters);
    return changed.length === 0 ? { validity: 'current' } : staleBy(changed);
  }

  private async compare(
    record: StoredRecord<'verification'>,
    namesFiles: boolean,
  ): Promise<JudgedValidity> {
    const { fields } = record;
    const set = fileSetOf(this.checkout.root, fields);
    const reason = fields.import_note || undefined;
    if (this.hasChecklistChanged(fields)) return staleBy([fields.checklist_path]);
    if (fields.applies_to_hash) {
      const now = await this.files.snapshotOf(set);
      if (hasDigest(now, String(fields.applies_to_hash))) return { validity: 'current', reason };
      const before = namesFiles ? this.imports.of(record.key)?.fileHashes : undefined;
      return before ? staleBy(changedSince(before, now)) : { validity: 'stale' };
    }

    const commit = cleanCommitOf(fields);
    const isGitEnough = set.globs.length > 0 && !fields.covers_untracked;
    if (commit && isGitEnough) return this.againstCommit(commit, set);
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

function staleBy(paths: string[]): JudgedValidity {
  return { validity: 'stale', reason: `Changed since the report: ${nameSome(paths)}.` };
}

/** The files that an imported report speaks for. */
export function fileSetOf(root: string, fields: Fields<'verification'>): FileSet {
  return {
    root,
    globs: fields.applies_to,
    except: globsOfReport(root, fields.source_path),
    followsLinks: false,
    omitsIgnored: true,
    takesSubmodulesWhole: true,
  };
}

/** A report does not speak for itself. In a folder of reports, Maven writes a text file beside each. */
function globsOfReport(root: string, path: string): string[] {
  if (path === '') return [];
  const glob = path.replace(GLOB_SIGNS, '?');
  if (!statIfPresent(`${root}/${path}`)?.isDirectory()) return [glob];
  return [`${glob}/**/*.[xX][mM][lL]`, `${glob}/**/*.[tT][xX][tT]`];
}

/** JSON with each file's hash by its path, as the database and archives keep it. */
export function fileHashesOf({ list }: Snapshot): string {
  return JSON.stringify(Object.fromEntries(filesIn(list).map(({ path, hash }) => [path, hash])));
}

/** Version 0.1.0 stored the hash of the JSON, where later ones store the snapshot's digest. */
function hasDigest(snapshot: Snapshot, stored: string): boolean {
  return snapshot.digest === stored || sha256Of(fileHashesOf(snapshot)) === stored;
}

function changedSince(fileHashes: string, now: Snapshot): string[] {
  const before = Object.entries<string>(JSON.parse(fileHashes));
  return differingPaths(listOf(before.map(([path, hash]) => ({ path, hash }))), now.list);
}
