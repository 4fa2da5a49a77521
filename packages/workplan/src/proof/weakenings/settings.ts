/** A configuration or a script as the list of what it says, so that two can be compared by meaning. */
import { type ChangedFile, digestOf, type Finding, isRecord } from '@repohub/core';
import { isOpaque } from './change.ts';
import { describeHunk, hunksBetween, keyOf, linesOf } from './lines.ts';
import { became, quoted, withMore } from './wording.ts';

export interface Setting {
  name: string;
  /** It is empty where the name says it all. */
  value: string;
  /** The value as the file has it, where less than that is compared. */
  shown?: string;
  /** For what cannot make a pass easier by coming, such as one more member of a workspace. */
  mayBeAdded?: boolean;
  /** For what cannot make a pass easier by going, such as an exclusion. */
  mayBeRemoved?: boolean;
}

/** It throws for a text that it cannot read. */
export type SettingsReader = (text: string, path: string) => Setting[];

interface Difference {
  name: string;
  before: Setting | undefined;
  after: Setting | undefined;
}

/** A setting for each value in nested tables, under its dotted name. A list is one value. */
export function flatten(value: unknown, name = ''): Setting[] {
  if (value === undefined) return [];
  if (!isRecord(value) || value instanceof Date) return [{ name, value: spelled(value) }];
  return Object.entries(value).flatMap(([key, inner]) =>
    flatten(inner, name === '' ? key : `${name}.${key}`),
  );
}

/** Items of a list that says what runs, so that only the loss of one matters. */
export function required(name: string, items: unknown[]): Setting[] {
  return items.map((item) => ({ name: `${name} ${spelled(item)}`, value: '', mayBeAdded: true }));
}

/** Items of a list that says what does not run, so that only the gain of one matters. */
export function excluded(name: string, items: unknown[]): Setting[] {
  return items.map((item) => ({ name: `${name} ${spelled(item)}`, value: '', mayBeRemoved: true }));
}

export function compareSettings(file: ChangedFile, read: SettingsReader): Finding[] {
  const [before, after] = [file.before, file.after].map((text) => tryToRead(text, file.path, read));
  // What no reader understands may still mean something to the test runner.
  return before && after ? findingsFor(file.path, before, after) : compareWholeText(file);
}

function findingsFor(file: string, before: Setting[], after: Setting[]): Finding[] {
  const [old, now] = [byName(before), byName(after)];
  const differences = [...new Set([...now.keys(), ...old.keys()])].flatMap((name): Difference[] => {
    const [was, is] = [old.get(name), now.get(name)];
    if (was?.value === is?.value || (!was && is?.mayBeAdded) || (!is && was?.mayBeRemoved))
      return [];
    return [{ name, before: was, after: is }];
  });
  const [first] = differences;
  if (!first) return [];
  const why = withMore(describe(first), differences.length);
  const content = digestOf(differences.map(({ name, after }) => `${name}=${after?.value}`).sort());
  return [{ code: 'check_changed', file, why, content }];
}

/** For set-up in which any line matters, even one that is added. */
export function compareWholeText({ path, before, after }: ChangedFile): Finding[] {
  const lines = linesOf(after, true);
  const hunks = hunksBetween(linesOf(before, true), lines);
  const [first] = hunks;
  if (!first) return [];
  const finding = { code: 'check_changed', file: path, content: digestOf(keyOf(lines)) } as const;
  if (after === undefined) return [{ ...finding, why: 'the file is gone' }];
  if (isOpaque(before) || isOpaque(after)) return [{ ...finding, why: 'its content changed' }];
  const why = withMore(describeHunk(first), hunks.length);
  return [{ ...finding, line: first.gained[0]?.number, why }];
}

export function tryToRead(
  text: string | undefined,
  path: string,
  read: SettingsReader,
): Setting[] | undefined {
  if (text === undefined) return [];
  if (isOpaque(text)) return undefined;
  try {
    return read(text.replace(/^\uFEFF/, ''), path);
  } catch {
    return undefined;
  }
}

/** A name that is set twice keeps both values, in their order. */
function byName(settings: Setting[]): Map<string, Setting> {
  const named = new Map<string, Setting>();
  for (const setting of settings) {
    const earlier = named.get(setting.name);
    if (!earlier?.value) named.set(setting.name, setting);
    else {
      const shown = `${shownOf(earlier)}; ${shownOf(setting)}`;
      named.set(setting.name, { ...setting, value: `${earlier.value}; ${setting.value}`, shown });
    }
  }
  return named;
}

function describe({ name, before, after }: Difference): string {
  if (before && after) return `${quoted(name)}: ${became(shownOf(before), shownOf(after))}`;
  const value = shownOf(before ?? after);
  const setting = value ? `${quoted(name)} = ${quoted(value)}` : quoted(name);
  return `${after ? 'gained' : 'lost'}: ${setting}`;
}

function shownOf(setting: Setting | undefined): string {
  return setting?.shown ?? setting?.value ?? '';
}

function spelled(value: unknown): string {
  if (Array.isArray(value)) return value.map(spelled).join(' ');
  if (!isRecord(value) || value instanceof Date) return String(value);
  const entries = flatten(value).map((setting) => `${setting.name}=${setting.value}`);
  return `{${entries.sort().join(', ')}}`;
}
