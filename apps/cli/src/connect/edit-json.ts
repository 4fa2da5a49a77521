import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '@repohub/core';
import { parseJsonc } from '@repohub/core/jsonc';
import { createScanner, type JSONPath, type Node, parseTree } from 'jsonc-parser';
import type { Edit, Table } from './documents.ts';
import { changeOf, type FileChange } from './file-changes.ts';
import { SERVER_NAME } from './set-up.ts';

const COMMENTS_ON_THIS_LINE = /^(?:[ \t]*\/\*.*?\*\/)*(?:[ \t]*\/\/[^\r\n]*)?/;

export function readJson(text: string): Table {
  const value = parseJsonc(text);
  if (isRecord(value)) return value;
  throw new Error('it does not hold an object');
}

export function jsonChange(file: string, edit: Edit): FileChange {
  return changeOf(file, (text) => editJson(text, edit));
}

/** Rewrites only the values that the edit changes, so comments and layout stay. */
export function editJson(text: string, edit: Edit): string {
  const before = readJson(text);
  const after = readJson(text);
  edit(after);
  if (isDeepStrictEqual(before, after)) return text;
  const json = new JsonText(text);
  patch(json, [], before, after);
  return json.text;
}

function patch(json: JsonText, path: JSONPath, before: unknown, after: unknown): void {
  if (isDeepStrictEqual(before, after)) return;
  if (isRecord(before) && isRecord(after)) patchObject(json, path, before, after);
  else if (Array.isArray(before) && Array.isArray(after)) patchList(json, path, before, after);
  else json.replace(path, after);
}

function patchObject(json: JsonText, path: JSONPath, before: Table, after: Table): void {
  for (const [key, value] of Object.entries(after)) {
    if (Object.hasOwn(before, key)) patch(json, [...path, key], before[key], value);
    else json.insert(path, key, value);
  }
  for (const [key, value] of Object.entries(before)) {
    if (Object.hasOwn(after, key)) continue;
    // An object or list that holds a person's comment is emptied, so that the comment stays.
    if (key !== SERVER_NAME && json.hasComment([...path, key]))
      patch(json, [...path, key], value, Array.isArray(value) ? [] : {});
    else json.remove([...path, key]);
  }
}

function patchList(json: JsonText, path: JSONPath, before: unknown[], after: unknown[]): void {
  const kept: unknown[] = [];
  for (const item of before) {
    if (after.some((other) => isDeepStrictEqual(item, other))) kept.push(item);
    else json.remove([...path, kept.length]);
  }
  after.forEach((item, at) => {
    if (isDeepStrictEqual(kept[at], item)) return;
    json.insert(path, at, item);
    kept.splice(at, 0, item);
  });
}

/**
 * Edits of a JSONC text that leave the rest of it as it is. jsonc-parser's own `modify` drops or
 * moves neighbouring comments, and reformats the lines that it touches.
 */
class JsonText {
  private readonly newline: string;
  private readonly indentStep: string;

  constructor(public text: string) {
    this.newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
    this.indentStep = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    if (!parseTree(text))
      this.text += `${/[^\r\n]$/.test(text) ? this.newline : ''}{}${this.newline}`;
  }

  /** Whether a comment lies directly in the object or list. */
  hasComment(path: JSONPath): boolean {
    const node = this.nodeAt(path);
    const { children } = node;
    if (!children) return false;
    const gapStarts = [node.offset, ...children.map(endOf)];
    return gapStarts.some((start, at) =>
      this.text.slice(start, children[at]?.offset ?? endOf(node)).includes('/'),
    );
  }

  replace(path: JSONPath, value: unknown): void {
    const node = this.nodeAt(path);
    this.splice(node.offset, endOf(node), this.format(value, this.indentAt(node.offset)));
  }

  /** A key goes at the end of its object, and an item at its index. */
  insert(path: JSONPath, key: string | number, value: unknown): void {
    const parent = this.nodeAt(path);
    const { children = [] } = parent;
    const index = typeof key === 'number' ? key : children.length;
    const label = typeof key === 'number' ? '' : `${JSON.stringify(key)}: `;
    const [previous, next] = [children[index - 1], children[index]];
    const sibling = previous ?? next;

    if (sibling && !this.startsLine(sibling)) {
      const member = `${label}${JSON.stringify(value)}`;
      if (previous) this.splice(endOf(previous), endOf(previous), `, ${member}`);
      else this.splice(sibling.offset, sibling.offset, `${member}, `);
      return;
    }

    const outer = this.indentAt(parent.offset);
    const indent = sibling ? this.indentAt(sibling.offset) : outer + this.indentStep;
    const comma = previous && this.commaAfter(previous);
    const from = previous ? (comma ?? endOf(previous) - 1) + 1 : parent.offset + 1;
    const at = from + (COMMENTS_ON_THIS_LINE.exec(this.text.slice(from))?.[0].length ?? 0);
    const line = `${this.newline}${indent}${label}${this.format(value, indent)}`;
    const closesOnThisLine = !sibling && this.text.slice(at, endOf(parent) - 1).match(/^[ \t]*$/);
    if (closesOnThisLine) this.splice(at, endOf(parent) - 1, `${line}${this.newline}${outer}`);
    else this.splice(at, at, next || comma ? `${line},` : line);
    if (previous && !comma) this.splice(from, from, ',');
  }

  remove(path: JSONPath): void {
    const value = this.nodeAt(path);
    const member = value.parent?.type === 'property' ? value.parent : value;
    const siblings = member.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(member) - 1];
    const ownComma = this.commaAfter(member);
    const earlierComma = previous && !ownComma ? this.commaAfter(previous) : undefined;

    // The text is cut from right to left, so that the offsets stay true.
    if (ownComma) this.splice(ownComma, ownComma + 1, '');
    const [before, after] = [this.text.slice(0, member.offset), this.text.slice(endOf(member))];
    const startsLine = this.startsLine(member);
    if (startsLine && /^[ \t]*[\r\n]/.test(after)) {
      const lineStart = before.length - this.indentAt(member.offset).length;
      const breakLength = before.endsWith('\r\n', lineStart) ? 2 : 1;
      this.text = before.slice(0, lineStart - breakLength) + after.replace(/^[ \t]+/, '');
    } else if (previous && !startsLine) this.text = before.trimEnd() + after;
    else this.text = before + after.replace(/^[ \t]+/, '');
    if (earlierComma) this.splice(earlierComma, earlierComma + 1, '');
  }

  /** Where a key is repeated, the last one counts, as it does for a reader. */
  private nodeAt(path: JSONPath): Node {
    const childOf = ({ children = [] }: Node, key: string | number): Node | undefined =>
      typeof key === 'number'
        ? children[key]
        : children.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
    return path.reduce((node, key) => childOf(node, key) as Node, parseTree(this.text) as Node);
  }

  private commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  private lineUpTo(offset: number): string {
    const before = this.text.slice(0, offset);
    return before.slice(Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1);
  }

  private startsLine({ offset }: Node): boolean {
    return this.lineUpTo(offset).trim() === '';
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.lineUpTo(offset))?.[0] ?? '';
  }

  private format(value: unknown, indent: string): string {
    return JSON.stringify(value, null, this.indentStep).replaceAll('\n', this.newline + indent);
  }

  private splice(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
  }
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
