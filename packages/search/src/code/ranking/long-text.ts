/** Takes apart what an agent pastes: an issue, an error or a stack trace. */
import { posix } from 'node:path';

/** Longer lines are minified code or data, and the patterns here need not bear them. */
const MAX_LINE_LENGTH = 1000;
const MAX_TEMPLATE_DEPTH = 6;
const FILE = String.raw`[\w@~./\\:+-]*\.[A-Za-z]\w{0,9}`;

/** Each has a `file`, a `name` or both. Python prints the innermost frame last, and the others first. */
const FRAMES: { pattern: RegExp; isInnermostLast?: true }[] = [
  {
    pattern: /^\s*File "(?<file>[^"]+)", line (?<line>\d+)(?:, in (?<name>\S+))?/,
    isInnermostLast: true,
  },
  // IPython, and pytest's short form.
  {
    pattern: /^\s*(?:File )?(?<file>\S+\.py)(?::(?<line>\d+))?[:,]? in (?<name>[\w.<>]+)/,
    isInnermostLast: true,
  },
  {
    pattern:
      /^\s*at (?:[\w.@]+\/+)?(?<name>[\w$.<>]+)\((?<file>\w+\.(?:java|kt|scala|groovy)):(?<line>\d+)\)/,
  },
  { pattern: /^\s*at (?<name>[\w.`<>+]+)\(.*\) in (?<file>.+):line (?<line>\d+)/ },
  {
    pattern:
      /^\s*at (?:async |new )?(?:(?<name>[^\s(]+) [^(]*\()?(?<file>[^\s()]+\.\w+):(?<line>\d+)/,
  },
  { pattern: /^\s*(?:from )?(?<file>\S+\.rb):(?<line>\d+):in [`'](?:.* in )?(?<name>[^']+)'/ },
  { pattern: /^\s*#\d+ (?<file>\S+\.php)\((?<line>\d+)\)/ },
  // gdb and the sanitizers.
  { pattern: /^\s*#\d+\s+(?:0x[\da-f]+ in )?(?<name>[\w:~]+).*? (?<file>\S+\.\w+):(?<line>\d+)/ },
  // Go names the function on the line before, as Rust does.
  { pattern: /^\s+(?<file>\S+\.go):(?<line>\d+)(?: \+0x[\da-f]+)?$/ },
  // The Linux kernel.
  {
    pattern:
      /^(?:\[[\s\d.]+\])?\s*(?:RIP: \w+:)?(?<name>[\w.]+)\+0x[\da-f]+\/0x[\da-f]+(?: (?<file>\S+\.\w+):(?<line>\d+))?/,
  },
];
const FUNCTION_ABOVE = /^\s*(?:\d+: )?(?<name>[\w./:*()<>-]+?)(?:\([^()]*\))?$/;
const TRACE_START = /^\s*(?:Traceback \(|Caused by:|goroutine \d|stack backtrace:)/;
const PATH = new RegExp(
  String.raw`(?<![\w@~./\\:+-])(?<file>${FILE})(?:(?::|#L|\()(?<line>\d+))?`,
  'g',
);
const URL = /\bhttps?:\/\/[^\s)>\]]+/g;
const SOURCE_URL = /\/(?:blob|blame|tree)\/[^/]+\/(.+)/;
const COMMENT = /<!--.*?(?:-->|$)/gs;
const FENCE = /^\s*(?:```|~~~)/;
const PROMPT = /^\s*(?:>>>|\.\.\.|\$|In \[\d+\]:|Out\[\d+\]:) /;
const ERROR =
  /(?:(?:Error|Exception|Warning)\w*|\b(?:error|warning|fatal|panic|ERROR|WARNING))(?:\[\w+\]| \w+\d)?: +(.{8,})/;
const QUOTED = /["“]([^"”\n]{12,200})["”]/g;

/** A template's headings and boxes, and lists of versions. */
const BOILERPLATE = [
  /^\s*(?:#{1,6} |\*\*|__)[^`]{0,60}$/,
  /^\s*[-*] \[[ xX]\]/,
  /^\s*(?:[-*|] *)?[\w .()/-]{1,40}?(?:[:=|]+ *| +)[[`v]?(?:\d+\.\d+[\w.+-]*|None)\b[^a-z]*.{0,30}$/,
  /^\s*(?:platform \w+ --|rootdir:|plugins:|cachedir:|Call Trace:|<\/?(?:details|summary)>)/,
];
const LOG_LINE = /^\s*\[?\d{2,4}[-/:]\d\d[-/:]\d\d|^\s*\[?(?:DEBUG|INFO|TRACE)\b/;

export type LineKind = 'title' | 'prose' | 'code' | 'trace' | 'error' | 'log';

/** A place in the code that a text points to. Its file may be given from any folder, or on another machine. */
export interface Citation {
  file?: string;
  line?: number;
  name?: string;
  /** The number of its stack trace, if it is a frame. The frames of one are listed from the innermost. */
  trace?: number;
}

export interface LongText {
  lines: { kind: LineKind; text: string }[];
  citations: Citation[];
  /** Error messages and quotations, which the code may hold word for word. */
  messages: string[];
}

export function readLongText(given: string): LongText {
  const result: LongText = { lines: [], citations: [], messages: [] };
  const traces: Citation[][] = [[]];
  const all = given
    .replace(COMMENT, '')
    .split(/\r\n?|\n/)
    .filter((line) => line.trim() !== '');
  let isFenced = false;
  let isAfterFrame = false;
  for (const [at, whole] of all.entries()) {
    const text = whole.replace(URL, (url) => ` ${SOURCE_URL.exec(url)?.[1] ?? ''} `);
    const start = text.slice(0, MAX_LINE_LENGTH);
    if (FENCE.test(start)) isFenced = !isFenced;
    if (TRACE_START.test(start)) traces.push([]);
    if (FENCE.test(start) || TRACE_START.test(start)) continue;

    const frame = frameOf(withPlainNames(start), all[at - 1] ?? '');
    if (frame) {
      const { isInnermostLast, ...citation } = frame;
      traces.at(-1)?.[isInnermostLast ? 'unshift' : 'push']({ ...citation, trace: traces.length });
      result.lines.push({
        kind: 'trace',
        text: `${posix.parse(citation.file ?? '').name} ${citation.name ?? ''}`,
      });
      isAfterFrame = true;
      continue;
    }
    const [, message] = ERROR.exec(start) ?? [];
    // The lines below a frame quote its code.
    isAfterFrame &&= !message && /^(?:\s|-+>)/.test(start);
    const isTitle = result.lines.length === 0;
    if (!isTitle && !message && BOILERPLATE.some((pattern) => pattern.test(start))) continue;
    const isCode = isFenced || PROMPT.test(start) || /^(?: {4}|\t)/.test(start);
    const kind = isTitle
      ? 'title'
      : message
        ? 'error'
        : isAfterFrame
          ? 'trace'
          : LOG_LINE.test(start)
            ? 'log'
            : isCode
              ? 'code'
              : 'prose';
    result.lines.push({ kind, text });
    if (kind === 'trace' || kind === 'log') continue;
    result.citations.push(...pathsIn(start));
    result.messages.push(
      ...(message
        ? [message]
        : Array.from(start.matchAll(QUOTED), ([, quoted]) => quoted as string)),
    );
  }
  result.citations.unshift(...traces.flat());
  return result;
}

function frameOf(text: string, above: string): (Citation & { isInnermostLast?: true }) | undefined {
  for (const { pattern, isInnermostLast } of FRAMES) {
    const { file, line, name } = pattern.exec(text)?.groups ?? {};
    if (!file && !name) continue;
    const named =
      name ??
      (/\.(?:go|rs)$/.test(file ?? '')
        ? FUNCTION_ABOVE.exec(above.slice(0, MAX_LINE_LENGTH))?.groups?.name
        : undefined);
    return {
      file: file && withPackage(file.replaceAll('\\', '/'), name),
      line: Number(line) || undefined,
      name: functionIn(named),
      isInnermostLast,
    };
  }
  return undefined;
}

/** In a frame of C++, the function's name may hold spaces and brackets. */
function withPlainNames(line: string): string {
  if (!/^\s*#\d/.test(line)) return line;
  let plain = line.replaceAll('(anonymous namespace)::', '');
  for (let depth = 0; depth < MAX_TEMPLATE_DEPTH; depth++) plain = plain.replace(/<[^<>]*>/g, '');
  return plain.replace(/(?<= in )(?:[\w:*&]+ ){1,3}(?=[\w:~]+\()/, '');
}

/** A frame of the JVM has only the file's name, and its package in the class's. */
function withPackage(file: string, name = ''): string {
  if (file.includes('/') || !/\.(?:java|kt|scala|groovy)$/.test(file)) return file;
  return [...name.split('.').slice(0, -2), file].join('/');
}

/** Compilers number the closures and copies of a function. */
function functionIn(name: string | undefined): string | undefined {
  const parts = name?.split(/[^\p{L}\p{N}_]+/u) ?? [];
  return parts.findLast(
    (part) =>
      !/^(?:|func\d+|\d+|h[\da-f]{16}|closure|anonymous|lambda|module|isra|part|cold|constprop)$/.test(
        part,
      ),
  );
}

function pathsIn(text: string): Citation[] {
  return Array.from(text.matchAll(PATH), ({ groups: { file = '', line } = {} }) => ({
    file: file.replaceAll('\\', '/'),
    line: Number(line) || undefined,
  }));
}
