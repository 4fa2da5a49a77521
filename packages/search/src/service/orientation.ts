/** What a briefing tells an agent that has no plan: the branch, what is uncommitted, and a short map. */
import { join } from 'node:path';
import {
  type BriefingLine,
  type BriefingSection,
  hasCode,
  IMPORTANCE,
  isOffLimits,
  nameSome,
  type Project,
  plural,
  preview,
  printable,
  Rounds,
  untilDeadline,
} from '@repohub/core';
import { findGitLayout, keyOfStamps } from '@repohub/core/files';
import { Checkout, pathsOfHead } from '@repohub/core/git';
import { LRUCache } from 'lru-cache';
import type { CountedMap, ProjectMap } from '../code/map/project-map.ts';
import { gitThroughHub } from '../files/git-through-hub.ts';
import type { ProjectFiles } from '../files/project-files.ts';

/** Work that takes longer goes on, and serves the next briefing. */
const WAIT_MS = { first: 400, withEarlierMap: 40 };
const WORK_MS = 30_000;
/** The map of a larger project is made again only after a rest, of some times what it took. */
const MAX_RESTLESS_FILES = 10_000;
const REST_FACTOR = 100;
/** This is enough for recent edits. The code index reads the rest. */
const MAX_PARSED_BYTES = 256 * 1024;
/** The file tree does not follow a file that Git tracks in spite of an ignore rule. */
const GIT_ANSWER_LIFETIME_MS = 60_000;
const MAX_LINE_LENGTH = 400;
const SHOWN = { uncommitted: 8, folders: 8, files: 5, symbols: 4 };

interface GitState {
  branch?: string;
  head?: string;
  uncommitted?: string[];
  problem?: string;
}

interface KnownMap {
  /** Only its lines are kept, since a large map takes tens of megabytes. */
  last?: BriefingLine[];
  restsUntil: number;
  rounds: Rounds<CountedMap | undefined>;
}

/** One project's, in the index thread. */
export class Orientation {
  private git: { mark: string; askedAt: number; state: Promise<GitState> } | undefined;
  /** By the folders that are off limits to the caller. */
  private readonly maps = new LRUCache<string, KnownMap>({ max: 8 });

  constructor(
    private readonly files: ProjectFiles,
    private readonly map: ProjectMap,
  ) {}

  async brief(project: Project): Promise<BriefingSection[]> {
    const [git, map] = await Promise.all([this.gitLines(project), this.mapLines(project)]);
    return [
      { name: 'project', lines: git },
      { name: 'map', lines: map },
    ];
  }

  private async gitLines(project: Project): Promise<BriefingLine[]> {
    if (!findGitLayout(project.root)) return [];
    const state = await untilDeadline(this.gitState(project.root), Date.now() + WAIT_MS.first);
    const text = state
      ? describeGit(state, project)
      : 'Git has not yet said what is uncommitted. Ask git status.';
    return [lineOf(text, IMPORTANCE.normal)];
  }

  /** Git is asked again only when a file, the index or the checked-out commit has changed. */
  private async gitState(root: string): Promise<GitState> {
    const { files } = this;
    if (!files.isListed) return askGit(root);
    const changeCount = await files.tree.read(() => files.changeCount);
    const mark = `${changeCount} ${files.tree.revision} ${gitMarkOf(root)}`;
    if (this.git?.mark !== mark || Date.now() - this.git.askedAt > GIT_ANSWER_LIFETIME_MS)
      this.git = { mark, askedAt: Date.now(), state: askGit(root) };
    return this.git.state;
  }

  /** Makes a map of the files as they are now, after any that was begun earlier. */
  prepare(project: Project): Promise<CountedMap | undefined> {
    const known = this.knownTo(project);
    return known.rounds.join(async () => {
      const job = {
        project,
        folder: '',
        maxBytes: MAX_PARSED_BYTES,
        deadline: Date.now() + WORK_MS,
      };
      const startedAt = Date.now();
      // A briefing only says that it has no map, and `explore` reports the cause.
      const map = await this.map.of(job).catch(() => undefined);
      known.last = map ? describeMap(map, false) : known.last;
      const isLarge = (map?.top.files ?? 0) > MAX_RESTLESS_FILES;
      known.restsUntil = isLarge ? Date.now() + (Date.now() - startedAt) * REST_FACTOR : 0;
      return map;
    });
  }

  private knownTo({ offLimits = [] }: Project): KnownMap {
    const key = offLimits.join('\0');
    const known = this.maps.get(key) ?? { rounds: new Rounds(), restsUntil: 0 };
    this.maps.set(key, known);
    return known;
  }

  private async mapLines(project: Project): Promise<BriefingLine[]> {
    const known = this.knownTo(project);
    const waitMs = known.last ? WAIT_MS.withEarlierMap : WAIT_MS.first;
    const isResting = known.last && Date.now() < known.restsUntil;
    const making = isResting ? undefined : this.prepare(project);
    const current = making && (await untilDeadline(making, Date.now() + waitMs));
    if (current) return describeMap(current, true);
    return known.last ?? [lineOf('It is not ready yet. explore gives it.', IMPORTANCE.background)];
  }
}

async function askGit(root: string): Promise<GitState> {
  const checkout = new Checkout(root, Date.now() + WORK_MS, gitThroughHub);
  try {
    const [branch, differences] = await Promise.all([checkout.branch(), checkout.uncommitted()]);
    const head = branch ? undefined : await checkout.head();
    const uncommitted = differences && [...new Set(differences.map(({ path }) => path))];
    return { branch, head, uncommitted, problem: checkout.problem };
  } catch (error) {
    if (!hasCode(error, 'deadline_exceeded')) throw error;
    return { problem: 'Git took too long.' };
  }
}

function gitMarkOf(root: string): string {
  const layout = findGitLayout(root);
  if (!layout) return '';
  const settings = ['info/exclude', 'config'].map((name) => join(layout.commonDir, name));
  return keyOfStamps([...pathsOfHead(layout), join(layout.gitDir, 'index'), ...settings]);
}

function describeGit({ branch, head, uncommitted, problem }: GitState, project: Project): string {
  if (!uncommitted) return `What is uncommitted is not known. ${problem ?? ''}`;
  const place = branch ? `On branch ${printable(branch)}` : `Detached at ${head?.slice(0, 10)}`;
  const paths = uncommitted.filter((path) => !isOffLimits(project, path));
  if (paths.length === 0) return `${place}, with nothing uncommitted`;
  const named = nameSome(paths, paths.length, SHOWN.uncommitted);
  return `${place}, with ${plural(paths.length, 'uncommitted file')}: ${named}`;
}

/** A briefing drops later lines first, so what qualifies the map comes before it. */
function describeMap(map: CountedMap, isCurrent: boolean): BriefingLine[] {
  const { top, unread, codeFiles } = map;
  const heading = [
    `${plural(top.files, 'file')}${top.mostly && `, mostly ${top.mostly}`}. explore maps any folder.`,
    !isCurrent && 'This map may lack the latest edits.',
    unread > 0 && `Uses are counted in only ${codeFiles - unread} of ${codeFiles} files.`,
  ];
  const folders = map.folders
    .filter(({ level }) => level < 2)
    .sort((left, right) => right.weight - left.weight)
    .slice(0, SHOWN.folders)
    .sort((left, right) => (left.path < right.path ? -1 : 1));
  const isTelling = unread * 2 < codeFiles;
  const used = map.ranked
    .slice(0, isTelling ? SHOWN.files : 0)
    .filter(({ users = 0, role }) => users > 0 && !role);
  const texts = [
    heading.filter(Boolean).join(' '),
    top.about && `It says of itself: ${top.about}`,
    folders.length > 0 &&
      `Main folders: ${folders.map(({ path, files }) => `${printable(path)}/ (${files})`).join(', ')}`,
    map.programs.length > 0 && `Entry points: ${nameSome(map.programs)}`,
    ...used.map(({ path, users, symbols }) => {
      const named = symbols.slice(0, SHOWN.symbols).join(', ');
      return `${printable(path)} is used by ${users}${named && `: ${named}`}`;
    }),
  ];
  return texts.flatMap((text) => (text ? [lineOf(text, IMPORTANCE.background)] : []));
}

function lineOf(text: string, importance: number): BriefingLine {
  return { text: preview(text, MAX_LINE_LENGTH), importance };
}
