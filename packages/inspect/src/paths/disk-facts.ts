/** Gathers what the disk and Git say of one path, in a thread. */
import { isUtf8 } from 'node:buffer';
import { closeSync, readlinkSync, readSync, type Stats } from 'node:fs';
import path from 'node:path';
import {
  foldersUpFrom,
  isInside,
  isOffLimits,
  METADATA_FOLDERS,
  type Project,
  resolveLinks,
  systemCode,
  type Warning,
} from '@repohub/core';
import { openForReading } from '@repohub/core/contents';
import { findGitLayout, linkStatIfPresent, statIfPresent } from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import { byteOrderMarkOf, UTF8 } from '@repohub/core/text';
import iconv from 'iconv-lite';
import { hashOpenFile } from '../data/open-source.ts';
import {
  type GitFacts,
  type PathFacts,
  type PathKind,
  ruleFactsOf,
  type TextFacts,
} from './path-facts.ts';

const MAX_HASHED_BYTES = 256 * 1024 * 1024;

const OBSERVED_BYTES = 1024 * 1024;
const BINARY_PROBE_BYTES = 65_536;
const LEGACY_ENCODINGS = ['cp949', 'euc-kr', 'shift_jis', 'gbk', 'windows-1252'];

export interface PathJob {
  project: Project;
  /** Absolute, with no link before its last name. It is in the project, or has a grant. */
  file: string;
  encoding: string;
  ruleFiles: string[];
  deadline: number;
}

export type DiskFacts = Omit<PathFacts, 'basename_candidates' | 'search'>;

export async function readPathFacts(
  job: PathJob,
): Promise<{ facts: DiskFacts; warnings: Warning[] }> {
  const { project, file, deadline } = job;
  const { root } = project;
  const isInProject = isInside(root, file);
  const nameOf = (absolute: string): string =>
    isInProject ? path.relative(root, absolute) || '.' : absolute;
  const own = linkStatIfPresent(file);
  const target = own?.isSymbolicLink() ? readlinkSync(file) : undefined;
  // Resolving a dangling link gives the link itself, so its target is read and resolved instead.
  const resolved =
    target === undefined ? file : resolveLinks(path.resolve(path.dirname(file), target));
  const mayFollow =
    resolved === file ||
    (isReadable(root, resolved) && !isOffLimits(project, path.relative(root, resolved)));
  const stats = mayFollow ? linkStatIfPresent(resolved) : undefined;

  const warnings: Warning[] = [];
  const content = stats?.isFile()
    ? contentFactsOf(resolved, nameOf(resolved), stats, job, warnings)
    : {};

  const facts: DiskFacts = {
    workspace_id: project.id,
    path: nameOf(file),
    resolved_path: mayFollow ? nameOf(resolved) : undefined,
    exists: own !== undefined,
    kind: kindOf(own),
    resolved_kind: mayFollow ? kindOf(stats) : undefined,
    ...content,
    links: {
      symlink: target !== undefined,
      reparse_point: false,
      junction: false,
      hardlink_count: stats?.isFile() ? stats.nlink : undefined,
      target,
      leaves_project: mayFollow ? undefined : true,
    },
    git: isInProject ? await gitFactsOf(project, file, own !== undefined, deadline) : undefined,
    rules: isInProject
      ? rulesFor(root, own?.isDirectory() ? file : path.dirname(file), job.ruleFiles)
      : [],
  };
  return { facts, warnings };
}

function isReadable(root: string, file: string): boolean {
  return (
    isInside(root, file) &&
    !path
      .relative(root, file)
      .split('/')
      .some((name) => METADATA_FOLDERS.has(name))
  );
}

function kindOf(stats: Stats | undefined): PathKind {
  if (!stats) return 'missing';
  if (stats.isSymbolicLink()) return 'symlink';
  if (stats.isDirectory()) return 'directory';
  return stats.isFile() ? 'file' : 'other';
}

function contentFactsOf(
  file: string,
  name: string,
  { size }: Stats,
  job: PathJob,
  warnings: Warning[],
): Partial<PathFacts> {
  let descriptor: number | undefined;
  try {
    descriptor = openForReading(file);
    const facts = { size, ...textFactsOf(descriptor, size, job.encoding) };
    if (size > MAX_HASHED_BYTES) return { ...facts, source_ref: `source:mutable:${name}` };
    const content_hash = `sha256:${hashOpenFile(descriptor, job.deadline)}`;
    return { ...facts, content_hash, source_ref: `source:${name}@${content_hash}` };
  } catch (error) {
    if (!systemCode(error)?.startsWith('E')) throw error;
    warnings.push({
      code: 'unreadable',
      message: `The file cannot be read (${systemCode(error)}).`,
    });
    return { size };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function rulesFor(root: string, folder: string, names: string[]): PathFacts['rules'] {
  const folders = foldersUpFrom(folder)
    .filter((each) => isInside(root, each))
    .reverse();
  return folders.flatMap((each) =>
    names
      .map((name) => path.join(each, name))
      .filter((file) => statIfPresent(file)?.isFile() && isReadable(root, resolveLinks(file)))
      .map((file) => {
        const relative = path.relative(root, file);
        return {
          path: relative,
          scope_root: path.relative(root, each) || '.',
          source_ref: `source:mutable:${relative}`,
        };
      }),
  );
}

/** `absolute` has no link before its last name. The nearest repository decides, as for a submodule. */
async function gitFactsOf(
  { root, id }: { root: string; id: string },
  absolute: string,
  exists: boolean,
  deadline: number,
): Promise<GitFacts> {
  const start = absolute === root ? root : path.dirname(absolute);
  const folder = foldersUpFrom(start).find((each) => statIfPresent(each)?.isDirectory()) as string;
  const top = findGitLayout(folder)?.top;
  if (!top) return { state: 'not_repository' };

  const checkout = new Checkout(folder, deadline);
  const file = path.relative(folder, absolute) || '.';
  const [tracked, rule] = await Promise.all([
    checkout.isTracked(file),
    checkout.ignoreRuleFor(file),
  ]);
  if (tracked === undefined) return { state: 'unavailable', problem: checkout.problem };
  const ignored = !tracked && rule !== undefined && !rule.pattern.startsWith('!');
  const untracked = exists && !tracked && !ignored;
  const unlisted = untracked ? 'untracked' : 'missing';
  const notTracked = ignored ? 'ignored' : unlisted;
  return {
    state: tracked ? 'tracked' : notTracked,
    repository_root: path.relative(root, top) || '.',
    worktree_id: id,
    tracked,
    ignored,
    untracked,
    modified: tracked ? await checkout.isDirty(file) : undefined,
    ignore_rule: rule && ruleFactsOf(root, ruleFileOf(top, rule.source), rule.pattern, rule.line),
  };
}

/** Gives undefined for the user's global ignore file, whose path a caller should not learn. */
function ruleFileOf(top: string, source: string): string | undefined {
  const file = path.resolve(top, source);
  return isInside(top, file) || file.endsWith('/info/exclude') ? file : undefined;
}

function textFactsOf(descriptor: number, size: number, requested: string): TextFacts {
  const room = Buffer.alloc(Math.min(size, OBSERVED_BYTES));
  const start = room.subarray(0, readSync(descriptor, room, 0, room.length, 0));
  const partial = size > start.length;
  const mark = byteOrderMarkOf(start);
  const isWide = (mark?.encoding ?? requested).startsWith('utf-16');
  // Cut at a line end, so that no character is cut in two.
  const end = partial && !isWide ? start.lastIndexOf(0x0a) + 1 || start.length : start.length;
  const bytes = start.subarray(mark?.bytes.length ?? 0, end);

  const decode = (encoding: string): string =>
    iconv.decode(bytes, encoding as iconv.Encoding, { stripBOM: false });
  const roundTrips = (encoding: string): boolean =>
    iconv.encode(decode(encoding), encoding as iconv.Encoding).equals(bytes);
  const used = mark?.encoding ?? requested;
  const text = decode(used);
  const binary = !isWide && start.subarray(0, BINARY_PROBE_BYTES).includes(0);
  const utf8_valid = !isWide && isUtf8(bytes);
  const likely =
    mark || utf8_valid ? [mark?.encoding ?? UTF8] : [...new Set([requested, ...LEGACY_ENCODINGS])];
  const encoding: TextFacts['encoding'] = {
    bom: (mark?.encoding ?? 'none') as TextFacts['encoding']['bom'],
    binary,
    utf8_valid,
    candidates: binary ? [] : likely.filter(roundTrips),
    requested,
    decode_success: used === UTF8 ? utf8_valid : !text.includes('\uFFFD'),
    byte_round_trip: roundTrips(used),
    observation_partial: partial,
  };
  if (binary) return { encoding };

  const count = (ending: string): number => text.split(ending).length - 1;
  const crlf = count('\r\n');
  const final_newline = partial ? null : /[\r\n]$/.test(text.slice(-1));
  return {
    encoding,
    newlines: { crlf, lf: count('\n') - crlf, cr: count('\r') - crlf, final_newline, partial },
  };
}
