/** Line edits of a TOML text. The libraries that rewrite TOML take neighbouring comments with what they remove. */

import { isRecord } from '@repohub/core';
import { stringify } from 'smol-toml';
import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import type { Table } from './documents.ts';

export type KeyPath = (string | number)[];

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

export class TomlText {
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
