/** The text of files and their matching lines, in which a folder and a file are each named once. */
import { printable } from '@repohub/core';

/** A name that could pass for a numbered line or a gap, or whose ends would not be seen. */
const MISLEADING_NAME = /^\d+[-:# ]|^--$|^["\s]|\s$|:\d/;

/** One row about a file, such as `12:text`. Without a row, the file itself is what was found. */
export interface FileRow {
  path: string;
  row?: string;
}

/**
 * A file's only row follows its name, as in grep, and several stand below it. Neighbours in one
 * folder are indented under its whole path, so that a path never has more than two parts to join.
 */
export function renderByFile(rows: FileRow[]): string[] {
  const files = runsOf(rows, ({ path }) => path);
  return runsOf(files, ([{ path }]) => folderOf(path)).flatMap((neighbours) => {
    const folder = neighbours.length > 1 ? folderOf(neighbours[0][0].path) : '';
    const lines = neighbours.flatMap((file) => {
      const name = `${folder && ' '}${spell(file[0].path.slice(folder.length))}`;
      const own = file.flatMap(({ row }) => row ?? []);
      return own.length === 1 ? `${name}:${own[0]}` : [name, ...own];
    });
    return folder ? [spell(folder), ...lines] : lines;
  });
}

/** A line that stands alone says no more with its indentation. */
export function unindented(line: string): string {
  return line.trimStart() || line;
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

function spell(name: string): string {
  return MISLEADING_NAME.test(name) ? JSON.stringify(name) : printable(name);
}

/** Items that follow each other and have the same key. */
export function runsOf<Item>(items: Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const runs: [Item, ...Item[]][] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last && keyOf(last[0]) === keyOf(item)) last.push(item);
    else runs.push([item]);
  }
  return runs;
}
