export interface Warning {
  code: string;
  message: string;
  ref?: string;
  /** The alias of the project that it is about, where a call may cover many. */
  project?: string;
  /** The other projects that have a warning with this code. */
  also_in?: string[];
}

interface ListCounts {
  matched: number | null;
  relation: 'exact' | 'lower_bound' | 'unknown' | 'not_applicable';
  /** Files with a match, where the items come from files. */
  files?: number;
}

/** What holds for a whole result, whichever page is read. */
export interface ListSummary<Metadata> {
  status: 'ok' | 'partial' | 'unsupported';
  counts: ListCounts;
  scan: { state: 'complete' | 'partial' | 'not_applicable' };
  warnings: Warning[];
  metadata: Metadata;
}

/** One page of a list, in RepoPlane's envelope. */
export interface ListReply<Item, Metadata> extends ListSummary<Metadata> {
  items: Item[];
  counts: ListCounts & { returned: number };
  /** True while pages remain; null at the end of a list that is known to be incomplete. */
  truncated: boolean | null;
  next_cursor: string | null;
  snapshot_ref: string | null;
}

const CONTROL_CHARACTER = /[\p{Cc}\u2028\u2029]/u;
const LOW_SURROGATE = /[\udc00-\udfff]/;

/** Quotes a name that could otherwise pass for several lines of a reply. */
export function printable(name: string): string {
  return CONTROL_CHARACTER.test(name) ? JSON.stringify(name) : name;
}

/** A text on one line, cut to a number of characters. */
export function preview(text: string, length: number): string {
  const start = text.trim().slice(0, length * 8);
  const spaced = start.replace(/[\s\p{Cc}]+/gu, ' ');
  const isAll = start.length === text.trim().length;
  if (isAll && spaced.length <= length) return spaced;
  const characters = [...spaced];
  return isAll && characters.length <= length
    ? spaced
    : `${characters.slice(0, length - 1).join('')}…`;
}

/** Where an excerpt starts, so that it holds the match at `matchAt` and a little of what leads to it. */
export function excerptStart(line: string, length: number, matchAt: number): number {
  if (line.length <= length || matchAt < length / 2) return 0;
  const start = matchAt - Math.floor(length / 4);
  return LOW_SURROGATE.test(line.charAt(start)) ? start - 1 : start;
}

/** A preview of a line that holds the match at `matchAt`. */
export function previewAround(line: string, length: number, matchAt: number): string {
  const start = excerptStart(line, length, matchAt);
  const isWhole = start === 0 || line.trim().length <= length;
  return isWhole ? preview(line, length) : `…${preview(line.slice(start), length - 1)}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Totals of stored things, each under its plural, such as `records`. */
export type Counts = Record<string, number>;

export function sumCounts(parts: Counts[]): Counts {
  const totals: Counts = {};
  for (const [name, count] of parts.flatMap(Object.entries))
    totals[name] = (totals[name] ?? 0) + count;
  return totals;
}

/** Such as `1 record` and `2 plans`. A total of none is left out, unless it is among `always`. */
export function describeCounts(counts: Counts, always: string[]): string[] {
  return [...new Set([...always, ...Object.keys(counts)])]
    .filter((name) => counts[name] || always.includes(name))
    .map((name) => plural(counts[name] ?? 0, name.replace(/s$/, '')));
}

/** The first few of many names, for a sentence. */
export function nameSome(names: string[], total = names.length, most = 5): string {
  const named = names.slice(0, most);
  const rest = total > named.length ? ` and ${total - named.length} more` : '';
  return `${named.map(printable).join(', ')}${rest}`;
}

export function aboutProject({ alias }: { alias: string }, warnings: Warning[]): Warning[] {
  return warnings.map((warning) => ({ ...warning, project: alias }));
}

/** Of the projects that have a warning with one code, the first is told in full, and the rest are named. */
export function foldWarnings(warnings: Warning[]): Warning[] {
  const projectsByCode = new Map<string, Set<string>>();
  for (const { code, project } of warnings) {
    if (project) projectsByCode.set(code, (projectsByCode.get(code) ?? new Set()).add(project));
  }
  return warnings.flatMap((warning) => {
    const projects = projectsByCode.get(warning.code);
    if (!warning.project || !projects || projects.size === 1) return warning;
    const [first] = projects;
    if (warning.project !== first) return [];
    const also_in = [...projects].slice(1);
    const message = `${warning.message} Likewise in ${nameSome(also_in)}: pass project for details.`;
    return { ...warning, message, also_in };
  });
}

export function renderWarnings(warnings: Warning[]): string[] {
  return warnings.map((warning) => `warning ${warning.code}: ${warning.message}`);
}

/** A partial list's counts are lower bounds. */
export function completenessOf(
  isWhole: boolean,
  counts: Omit<ListCounts, 'relation'>,
): Pick<ListSummary<never>, 'status' | 'counts' | 'scan'> {
  return {
    status: isWhole ? 'ok' : 'partial',
    counts: { ...counts, relation: isWhole ? 'exact' : 'lower_bound' },
    scan: { state: isWhole ? 'complete' : 'partial' },
  };
}
