/** A folder's map as a reply, within a budget. */
import { HubError, jsonBytes, nameSome, plural, printable, type Warning } from '@repohub/core';
import type { MappedFile, MappedFolder } from '../../code/map/folder-map.ts';
import type { CountedMap } from '../../code/map/project-map.ts';
import { type Results, remarksOf, renderRemarks } from '../common/code-replies.ts';

/** The most that each part may take of the budget, before the files have had their turn. */
const SHARE = { names: 0.06, programs: 0.05, folders: 0.38 };
/** Hardly an item takes less, which bounds how many are worth fetching. */
export const MIN_ITEM_BYTES = 25;
const SYMBOLS_OF_A_FILE = 5;

interface FolderItem {
  path: string;
  files: number;
  mostly?: string;
  about?: string;
  /** How many of the folders in it are not listed, though others are. */
  more_folders?: number;
}

interface FileItem {
  path: string;
  /** An estimate of how many other files use it, if its language is parsed. */
  used_by?: number;
  /** Each makes a chunk id with the path and a `#`. */
  symbols?: string[];
  role?: string;
}

export interface MapReply extends Results<FileItem>, FolderItem {
  /** In the order of a tree. */
  folders: FolderItem[];
  /** The names of files that lie in the folder itself. */
  names: string[];
  more_names?: number;
  entry_points?: string[];
}

export interface MapLimits {
  bytes: number;
  files?: number;
  depth?: number;
}

/** `locate` spells a path as replies do. */
export function fitMap(
  map: CountedMap,
  limits: MapLimits,
  locate: (path: string) => string,
): MapReply {
  const folders = map.folders.filter(({ level }) => !limits.depth || level < limits.depth);
  const ranked = map.ranked.slice(0, limits.files || undefined);
  const shown = { names: 0, programs: 0, folders: 0, files: 0, symbols: SYMBOLS_OF_A_FILE };

  const assemble = (): MapReply => {
    const listed = new Map<string | undefined, MappedFolder[]>();
    for (const folder of folders.slice(0, shown.folders))
      if (!listed.get(folder.parent)?.push(folder)) listed.set(folder.parent, [folder]);
    const itemOf = (folder: MappedFolder): FolderItem => {
      const children = listed.get(folder.path)?.length ?? 0;
      const isTop = folder === map.top;
      return {
        path: locate(folder.path) || '.',
        files: folder.files,
        // What the whole is written in need not be said of each part.
        mostly: ((isTop || folder.mostly !== map.top.mostly) && folder.mostly) || undefined,
        about: folder.about,
        more_folders: ((isTop || children > 0) && folder.folderCount - children) || undefined,
      };
    };
    const below = (path: string): FolderItem[] =>
      (listed.get(path) ?? []).flatMap((folder) => [itemOf(folder), ...below(folder.path)]);
    const fileOf = ({ path, users, symbols, role }: MappedFile): FileItem => ({
      path: locate(path),
      used_by: users,
      symbols: symbols.length > 0 ? symbols.slice(0, shown.symbols) : undefined,
      role,
    });
    const leftOut = map.rankedCount - shown.files;
    return {
      ...itemOf(map.top),
      folders: below(map.top.path),
      names: map.names.slice(0, shown.names),
      more_names: map.nameCount - shown.names || undefined,
      entry_points: shown.programs ? map.programs.slice(0, shown.programs).map(locate) : undefined,
      results: ranked.slice(0, shown.files).map(fileOf),
      has_more: leftOut > 0 || undefined,
      ...remarksOf(notesOf(map, leftOut), warningsOf(map)),
    };
  };
  const size = (): number => {
    const reply = assemble();
    return Math.max(jsonBytes(reply), Buffer.byteLength(renderMap(reply)));
  };
  /** Shows as much more of one part as keeps the reply within `bytes`. */
  const grow = (part: keyof typeof shown, most: number, bytes = limits.bytes): void => {
    let low = shown[part];
    for (let high = most; low < high; ) {
      shown[part] = Math.ceil((low + high) / 2);
      if (size() <= Math.min(bytes, limits.bytes)) low = shown[part];
      else high = shown[part] - 1;
    }
    shown[part] = low;
  };

  const least = size();
  if (least > limits.bytes)
    throw new HubError('limit_exceeded', `This map needs a byte_limit of at least ${least}.`);
  const room = limits.bytes - least;
  grow('folders', folders.length, least + room * SHARE.folders);
  grow('names', map.names.length, size() + room * SHARE.names);
  grow('programs', map.programs.length, size() + room * SHARE.programs);
  // Tests and the like get only what the working code and the folders leave.
  grow('files', ranked.filter(({ role }) => !role || ranked[0]?.role).length);
  grow('folders', folders.length);
  grow('names', map.names.length);
  grow('symbols', Math.max(0, ...ranked.map(({ symbols }) => symbols.length)));
  grow('files', ranked.length);
  return assemble();
}

function notesOf(
  { rankedCount, skipped, unparsedTypes }: CountedMap,
  leftOut: number,
): (string | false)[] {
  const kinds = Object.keys(skipped).filter((kind) => /ignored|hidden|generated|vendor/.test(kind));
  return [
    rankedCount === 0 && 'No file here is in a language that the hub knows.',
    unparsedTypes.length > 0 &&
      `Uses are not counted in files that end in ${nameSome(unparsedTypes)}, which have no parser.`,
    leftOut > 0 &&
      `Left out: ${leftOut} of ${plural(rankedCount, 'file')} of code. Explore a folder, or raise byte_limit.`,
    kinds.length > 0 && `Not counted: what is ${kinds.join(', ').replace('vendor', 'vendored')}.`,
  ];
}

function warningsOf({ unread, codeFiles, countsOutside, unreadable }: CountedMap): Warning[] {
  const gaps = [
    unread > 0 && `in only ${codeFiles - unread} of ${plural(codeFiles, 'file')} of code`,
    !countsOutside && codeFiles > 0 && 'within this folder alone',
  ].filter(Boolean);
  const lagging = {
    code: 'index_lagging',
    message: `Uses are counted ${gaps.join(', and ')}, since the code index does not hold the rest.`,
  };
  const closed = { code: 'unreadable', message: `These cannot be read: ${nameSome(unreadable)}.` };
  return [...(gaps.length > 0 ? [lagging] : []), ...(unreadable.length > 0 ? [closed] : [])];
}

export function renderMap(reply: MapReply): string {
  const { path, folders, names, more_names, entry_points, results } = reply;
  const lines = [folderLine(reply, path, plural(reply.files, 'file'))];
  const open = [path];
  for (const folder of folders) {
    while (open.length > 1 && !folder.path.startsWith(`${open.at(-1)}/`)) open.pop();
    const parent = open.at(-1) as string;
    const name = parent === '.' ? folder.path : folder.path.slice(parent.length + 1);
    lines.push(' '.repeat(open.length) + folderLine(folder, name, String(folder.files)));
    open.push(folder.path);
  }
  if (names.length > 0)
    lines.push(
      `Other files here: ${nameSome(names, names.length + (more_names ?? 0), names.length)}`,
    );
  if (entry_points) lines.push(`Entry points: ${entry_points.map(printable).join(', ')}`);
  if (results.some(({ used_by }) => used_by !== undefined))
    lines.push('Most used, as path (files that use it) symbols. A chunk id is path#symbol.');
  else if (results.length > 0) lines.push('The largest files of code:');
  for (const { path: file, used_by, symbols = [], role } of results) {
    const facts = [used_by, role].filter((fact) => fact !== undefined).join(', ');
    lines.push(
      [printable(file), ...(facts ? [`(${facts})`] : []), ...symbols.map(printable)].join(' '),
    );
  }
  return [...lines, ...renderRemarks(reply)].join('\n');
}

function folderLine(
  { mostly, about, more_folders }: FolderItem,
  name: string,
  files: string,
): string {
  const facts = [files, mostly, more_folders && `+${plural(more_folders, 'folder')}`];
  return `${printable(name)}/ (${facts.filter(Boolean).join(', ')})${about ? ` ${about}` : ''}`;
}
