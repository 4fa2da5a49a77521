/** A pattern that finds nothing may have been written for grep or glob. This says what they would find. */
import {
  DEFAULT_BYTE_LIMIT,
  DEFAULT_ITEM_LIMIT,
  ignoreHubError,
  jsonBytes,
  plural,
  type Target,
  type ToolCall,
  type Warning,
} from '@repohub/core';
import type { SearchService } from '../../service/search-service.ts';
import { searchTarget } from './group-search.ts';
import type { SearchInput } from './input.ts';
import { renderMatches } from './reply.ts';

const TIME_MS = 1000;
const MAX_COUNTED = 1000;
/** What the rest of a reply may need of its `byte_limit`. */
const ENVELOPE_BYTES = 1024;

/** Dots and round brackets are left out, since plain code is full of them. */
const REGEX_SIGN = /[\\|*+?[^$]|\{\d/;
/** Such as `a || b`, which as a regex matches every line. */
const EMPTY_BRANCH = /^\||(?<!\\)\|(?:\||$)/;
const ANY_CHARACTER = /(?<!\\)\./;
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
    const other = {
      ...input,
      mode,
      pattern,
      max_matches: Math.min(input.max_matches || MAX_COUNTED, MAX_COUNTED),
    };
    // A pattern that is no valid regex or glob was meant as it stands.
    const unseen = { ...call, deadline, session: undefined };
    const snapshot = await searchTarget(service, target, other, unseen).catch(ignoreHubError);
    if (!snapshot) continue;
    const page = await snapshot
      .read(0, input.item_limit || DEFAULT_ITEM_LIMIT, deadline)
      .finally(() => snapshot.release?.());
    if (page.length === 0) continue;

    const { status, counts, metadata } = snapshot.summary;
    const room = (input.byte_limit || DEFAULT_BYTE_LIMIT) - ENVELOPE_BYTES;
    let items = page;
    while (items.length > 0 && jsonBytes(renderMatches(items, metadata)) > room)
      items = items.slice(0, items.length >> 1);
    const files = plural(counts.files ?? 0, 'file');
    const found =
      mode === 'filename' ? files : `${plural(counts.matched ?? 0, 'line')} in ${files}`;
    const bound = status === 'ok' ? '' : 'at least ';
    const part = items.length < snapshot.length ? `; the first ${items.length}` : '';
    const heading = `${as}, it finds ${bound}${found}${part}:`;
    return [{ code, message: [heading, ...renderMatches(items, metadata)].join('\n') }];
  }
  return [];
}

function readingsOf({ mode, pattern = '', multiline }: SearchInput): Reading[] {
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
    multiline &&
      (mode === 'regex' || (isPlain && REGEX_SIGN.test(pattern))) &&
      ANY_CHARACTER.test(pattern) && {
        code: 'dot_stops_at_line_end',
        as: `A dot does not match a line end. With ${isPlain ? 'mode=regex and ' : ''}(?s) before the pattern`,
        mode: 'regex',
        pattern: `(?s)${pattern}`,
      },
  ];
  return readings.filter((reading) => reading !== false);
}
