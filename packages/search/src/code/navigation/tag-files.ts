/** Reads other tools' symbol indexes: `symbol-index.v1`, ctags as JSON lines, and classic `tags`. */
import path from 'node:path';
import { HubError, isInside, parsedOrUndefined, plural } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { statIfPresent } from '@repohub/core/files';
import { EntryFilter, type Filters } from '../../files/filters.ts';
import { extensionsOfLanguage } from '../languages/languages.ts';
import { type Channel, SymbolMatcher, type SymbolQuery } from './symbol-query.ts';

const MAX_INDEX_BYTES = 128 * 1024 * 1024;
const MAX_LINE_BYTES = 65_536;
/** Classic tags abbreviate kinds, and these letters mean the same in nearly every language. */
const KIND_LETTERS = new Map(
  Object.entries({
    c: 'class',
    f: 'function',
    m: 'member',
    v: 'variable',
    s: 'struct',
    d: 'macro',
  }),
);

export interface TagsJob {
  root: string;
  indexes: string[];
  query: SymbolQuery;
  filters: Filters;
  enough: number;
  deadline: number;
}

interface Tag {
  name: string;
  path: string;
  kind?: string;
  language?: string;
  line?: number;
  revision?: string;
}

export interface TagHit extends Tag {
  channel: Channel;
}

export interface TagFindings {
  hits: TagHit[];
  /** Each is a sentence about something that was not read. */
  problems: string[];
}

/** One list of indexes serves every project, so an index that this project lacks is passed over. */
export function readTags(job: TagsJob): TagFindings {
  const findings: TagFindings = { hits: [], problems: [] };
  for (const index of job.indexes) {
    const file = path.resolve(job.root, index);
    if (!isInside(job.root, file) || !statIfPresent(file)) continue;
    try {
      readIndex(path.relative(job.root, file), job, findings);
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      findings.problems.push(error.message);
    }
  }
  return findings;
}

function readIndex(index: string, job: TagsJob, { hits, problems }: TagFindings): void {
  const { root, query, enough, deadline } = job;
  const { bytes } = readProjectFile({ root }, index, 'The symbol index', MAX_INDEX_BYTES);
  const subject = `The symbol index ${JSON.stringify(index)}`;
  const matcher = new SymbolMatcher(query);
  const filter = new EntryFilter(job.filters);
  const broken = { count: 0, firstLine: 0 };
  for (let start = 0, line = 1; start < bytes.length && hits.length < enough; line++) {
    if (line % 4096 === 0 && Date.now() > deadline) {
      problems.push(`${subject} was read only up to line ${line}: time ran out.`);
      break;
    }
    const lineFeed = bytes.indexOf('\n', start);
    const end = lineFeed < 0 ? bytes.length : lineFeed;
    const tag =
      end - start > MAX_LINE_BYTES ? 'broken' : parseLine(bytes.toString('utf8', start, end));
    start = end + 1;
    if (tag === 'broken' && broken.count++ === 0) broken.firstLine = line;
    if (typeof tag === 'string') continue;

    const channel = matcher.channelOfName(tag.name);
    if (!channel || !matcher.wantsKind(tag.kind ?? '')) continue;
    const file = projectPathOf(tag.path, index, root);
    if (file && filter.admits(file) && isInLanguage(tag, matcher))
      hits.push({ ...tag, path: file, channel });
  }
  if (broken.count === 0) return;
  problems.push(
    `${subject} has ${plural(broken.count, 'line')} with no name and path to read, from line ${broken.firstLine}.`,
  );
}

function parseLine(given: string): Tag | 'other' | 'broken' {
  const text = given.trim();
  if (text === '' || text.startsWith('!_')) return 'other';
  return text.startsWith('{') ? parseJsonTag(text) : parseClassicTag(text);
}

function parseJsonTag(text: string): Tag | 'other' | 'broken' {
  const fields = parsedOrUndefined(text) as Record<string, unknown> | undefined;
  if (!fields) return 'broken';
  if (fields._type !== undefined && fields._type !== 'tag') return 'other';
  const textIn = (key: string): string | undefined =>
    typeof fields[key] === 'string' && fields[key] !== '' ? fields[key] : undefined;
  const [name, file, kind, language] = ['name', 'path', 'kind', 'language'].map(textIn);
  const revision = textIn('source_revision');
  if (!name || !file) return 'broken';
  return { name, path: file, kind, language, revision, line: lineNumberOf(fields.line) };
}

/** The name, the file and an address, parted by tabs; after `;"` come fields such as `line:9`. */
function parseClassicTag(text: string): Tag | 'broken' {
  const [name, file, address] = text.split('\t', 3);
  if (!name || !file || !address) return 'broken';
  const fieldsAt = text.lastIndexOf(';"\t');
  const fields = fieldsAt < 0 ? [] : text.slice(fieldsAt + 3).split('\t');
  const named = (key: string): string | undefined =>
    fields.find((field) => field.startsWith(`${key}:`))?.slice(key.length + 1);
  const kind = named('kind') ?? fields.find((field) => !field.includes(':'));
  return {
    name,
    path: file,
    kind: KIND_LETTERS.get(kind ?? '') ?? kind,
    language: named('language'),
    line: lineNumberOf(named('line') ?? address.replace(/;"$/, '')),
  };
}

function lineNumberOf(given: unknown): number | undefined {
  const line = typeof given === 'string' ? Number(given) : given;
  return Number.isSafeInteger(line) && (line as number) > 0 ? (line as number) : undefined;
}

/** Paths start at the project, or, as ctags may write them, at the index. Undefined if outside. */
function projectPathOf(given: string, index: string, root: string): string | undefined {
  if (given.includes('\0')) return undefined;
  const name = given.replaceAll('\\', '/');
  const choices = [path.resolve(root, name), path.resolve(root, path.dirname(index), name)];
  const inside = choices.filter((choice) => isInside(root, choice));
  const file = inside.find((choice) => statIfPresent(choice)) ?? inside[0];
  return file && path.relative(root, file);
}

function isInLanguage({ language, path: file }: Tag, matcher: SymbolMatcher): boolean {
  const [ending] = language ? extensionsOfLanguage(language) : [];
  return matcher.wantsFile(ending ? `tag.${ending}` : file);
}
