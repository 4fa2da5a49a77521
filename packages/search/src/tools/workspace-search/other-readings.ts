/** A pattern that finds nothing may have been written for grep or glob. This says what they would find. */
import {
  ignoreHubError,
  plural,
  preview,
  printable,
  type Target,
  type ToolCall,
  type Warning,
} from '@repohub/core';
import type { SearchService } from '../../service/search-service.ts';
import type { SearchInput } from './input.ts';
import type { SearchItem } from './reply.ts';
import { searchProjects } from './text-modes.ts';
import { SearchSnapshot } from './text-snapshot.ts';

const TIME_MS = 1000;
const MAX_COUNTED = 1000;
const MAX_SHOWN = 5;
const MAX_LINE_LENGTH = 120;

/** Dots and round brackets are left out, since plain code is full of them. */
const REGEX_SIGN = /[\\|*+?[^$]|\{\d/;
/** Such as `a || b`, which as a regex matches every line. */
const EMPTY_BRANCH = /^\||(?<!\\)\|(?:\||$)/;
const GLOB_SIGN = /^\*|\*\*\/|\/\*|[\w-]\*\.\w+$/;

interface Reading {
  code: string;
  /** How the pattern is read, in words. */
  as: string;
  mode: SearchInput['mode'];
  pattern: string;
}

export async function otherReadings(
  service: SearchService,
  target: Target,
  input: SearchInput,
  call: ToolCall,
): Promise<Warning[]> {
  const deadline = Math.min(call.deadline, Date.now() + TIME_MS);
  for (const { code, as, mode, pattern } of readingsOf(input)) {
    const lines = { context_lines: 0, lines_before: 0, lines_after: 0, output: 'lines' } as const;
    const other = { ...input, ...lines, mode, pattern, max_matches: MAX_COUNTED };
    // A pattern that is no valid regex or glob was meant as it stands.
    const results = await searchProjects(service, target.projects, other, {
      ...call,
      deadline,
    }).catch(ignoreHubError);
    if (!results) continue;
    const snapshot = new SearchSnapshot(service, target, other, results);
    const items = await snapshot.read(0, MAX_SHOWN, deadline).finally(() => snapshot.release());
    if (items.length === 0) continue;

    const { status, counts } = snapshot.summary;
    const files = plural(counts.files ?? 0, 'file');
    const found =
      mode === 'filename' ? files : `${plural(counts.matched ?? 0, 'line')} in ${files}`;
    const bound = status === 'ok' ? '' : 'at least ';
    const heading = `${as}, it finds ${bound}${found}${counts.matched === items.length ? '' : ', first'}:`;
    return [{ code, message: [heading, ...items.map(renderItem)].join('\n') }];
  }
  return [];
}

function readingsOf({ mode, pattern = '' }: SearchInput): Reading[] {
  const code = 'pattern_is_a_regex';
  const isPlain = mode === 'exact';
  const readings: (Reading | false)[] = [
    mode !== 'filename' &&
      GLOB_SIGN.test(pattern) && {
        code: 'pattern_is_a_glob',
        as: 'With mode=filename',
        mode: 'filename',
        pattern,
      },
    isPlain &&
      REGEX_SIGN.test(pattern) &&
      !EMPTY_BRANCH.test(pattern) && {
        code,
        as: 'pattern was read as plain text. With mode=regex',
        mode: 'regex',
        pattern,
      },
    mode !== 'filename' &&
      /\S\\\|\S/.test(pattern) &&
      !pattern.includes('\\|\\|') && {
        code,
        as: "With mode=regex, and | in place of grep's \\|",
        mode: 'regex',
        pattern: pattern.replaceAll('\\|', '|'),
      },
  ];
  return readings.filter((reading) => reading !== false);
}

function renderItem({ path, line, text = '' }: SearchItem): string {
  return line ? `${printable(path)}:${line}:${preview(text, MAX_LINE_LENGTH)}` : printable(path);
}
