import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '@repohub/core';
import { parse, stringify } from 'smol-toml';
import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import type { Edit, Table } from './documents.ts';

export function readToml(text: string): Table {
  return structuredClone(parse(text, { integersAsBigInt: 'asNeeded' }));
}

/** Rewrites only the lines whose values the edit changes, so comments and layout stay. */
export function editToml(text: string, edit: Edit): string {
  const before = readToml(text);
  const wanted = readToml(text);
  edit(wanted);
  const toml = new TomlText(text, wanted);
  patch(toml, [], before, wanted);
  if (isDeepStrictEqual(withoutEmptyTables(readToml(toml.text)), withoutEmptyTables(wanted)))
    return toml.text;
  throw new Error('its layout cannot be changed safely, so take out what names repohub yourself');
}

function patch(toml: TomlText, path: KeyPath, before: unknown, after: unknown): void {
  if (isDeepStrictEqual(before, after)) return;
  if (after === undefined) toml.remove(path);
  else if (isRecord(after) && (isRecord(before) || before === undefined))
    patchTable(toml, path, before ?? {}, after);
  else if (isTableList(after) && !toml.isInline(path))
    patchTableList(toml, path, (before ?? []) as unknown[], after);
  else toml.set(path);
}

function patchTable(toml: TomlText, path: KeyPath, before: Table, after: Table): void {
  if (toml.isInline(path)) {
    toml.set(path);
    return;
  }
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)]))
    patch(toml, [...path, key], before[key], after[key]);
}

/** New items go at the end, because a `[[header]]` can only append to a list. */
function patchTableList(toml: TomlText, path: KeyPath, before: unknown[], after: unknown[]): void {
  const isIn = (list: unknown[], item: unknown): boolean =>
    list.some((other) => isDeepStrictEqual(other, item));
  const added = after.filter((item) => !isIn(before, item));
  for (let at = before.length - 1; at >= 0; at--)
    if (!isIn(after, before[at])) toml.remove([...path, at]);
  for (const item of added) toml.appendItem(path, item as Table);
  const list = valueAt(toml.wanted, path) as unknown[];
  list.sort((left, right) => Number(added.includes(left)) - Number(added.includes(right)));
}

function isTableList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > 0 && value.every(isRecord);
}

function withoutEmptyTables(document: Table): Table {
  return Object.fromEntries(
    Object.entries(document).filter(([, value]) => !isDeepStrictEqual(value, {})),
  );
}

type KeyPath = (string | number)[];

/** A `key = value`, or a table's header. */
interface Statement {
  path: KeyPath;
  /** The table that it is in, or that it opens. */
  table: KeyPath;
  range: [number, number];
  value?: AST.TOMLContentNode;
}

export function valueAt(document: unknown, path: KeyPath): unknown {
  return path.reduce((value, key) => (value as Table | undefined)?.[key], document);
}

/** Line edits of a TOML text. The libraries that rewrite TOML take neighbouring comments with what they remove. */
class TomlText {
  private readonly newline: string;

  /** `wanted` is the document that the edits lead to, and gives the values to write. */
  constructor(
    public text: string,
    readonly wanted: Table,
  ) {
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
  }

  /** Whether the path is, or is within, the value of one `key = value`. */
  isInline(path: KeyPath): boolean {
    return this.holderOf(path) !== undefined;
  }

  set(path: KeyPath): void {
    const holder = this.holderOf(path);
    if (holder?.value) {
      this.replace(holder.value.range, inline(valueAt(this.wanted, holder.path)));
      return;
    }
    const parent = path.slice(0, -1);
    const lineIn = (table: KeyPath): string =>
      `${dotted(path.slice(table.length))} = ${inline(valueAt(this.wanted, path))}`;
    // The parent may have a header, or be made by dotted keys in a table further out.
    const sibling = this.statements().findLast(
      (each) => startsWith(each.path, parent) && startsWith(parent, each.table),
    );
    if (!sibling) this.appendLines([`[${dotted(parent)}]`, lineIn(parent)]);
    else {
      const end = this.lineEnd(sibling.range[1]);
      this.replace([end, end], `${this.newline}${lineIn(sibling.table)}`);
    }
  }

  appendItem(path: KeyPath, item: Table): void {
    const lines = Object.entries(item).map(([key, value]) => `${dotted([key])} = ${inline(value)}`);
    this.appendLines([`[[${dotted(path)}]]`, ...lines]);
  }

  /** Lines that hold only a comment stay. A header takes one blank line above it along. */
  remove(path: KeyPath): void {
    for (const { range, value } of this.statements()
      .filter((each) => startsWith(each.path, path))
      .reverse()) {
      const lineStart = this.text.lastIndexOf('\n', range[0]) + 1;
      const hasGap = !value && this.text.slice(0, lineStart).endsWith(this.newline.repeat(2));
      const start = lineStart - (hasGap ? this.newline.length : 0);
      this.replace([start, this.lineEnd(range[1]) + this.newline.length], '');
    }
  }

  private holderOf(path: KeyPath): Statement | undefined {
    return this.statements().find((each) => each.value && startsWith(path, each.path));
  }

  private statements(): Statement[] {
    const assignment = (table: KeyPath, { key, range, value }: AST.TOMLKeyValue): Statement => ({
      path: [...table, ...getStaticTOMLValue(key)],
      table,
      range,
      value,
    });
    return parseTOML(this.text, { tomlVersion: '1.1' }).body[0].body.flatMap((node) => {
      if (node.type === 'TOMLKeyValue') return assignment([], node);
      const table = node.resolvedKey;
      return [
        { path: table, table, range: node.key.range },
        ...node.body.map((each) => assignment(table, each)),
      ];
    });
  }

  private appendLines(lines: string[]): void {
    const missingBreaks = this.text.endsWith('\n') ? 1 : 2;
    const gap = this.text === '' ? '' : this.newline.repeat(missingBreaks);
    this.text += `${gap}${lines.join(this.newline)}${this.newline}`;
  }

  private lineEnd(from: number): number {
    const rest = this.text.slice(from).search(/\r?\n/);
    return rest < 0 ? this.text.length : from + rest;
  }

  private replace([start, end]: [number, number], text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
  }
}

function startsWith(path: KeyPath, start: KeyPath): boolean {
  return start.every((key, at) => path[at] === key);
}

function dotted(path: KeyPath): string {
  return path.map((key) => (/^[\w-]+$/.test(String(key)) ? key : JSON.stringify(key))).join('.');
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isRecord(value) || value instanceof Date)
    return stringify({ value }).trim().slice('value = '.length);
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${dotted([key])} = ${inline(inner)}`)
    .join(', ')} }`;
}
