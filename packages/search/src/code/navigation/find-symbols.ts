import { Pacer } from '@repohub/core/files';
import { escapeRegex } from '@repohub/core/regex';
import type { FileEntry } from '../../files/entries.ts';
import { rankOf, type Selection } from '../../files/selector.ts';
import { rarestFirst } from '../../text/search/candidates.ts';
import type { CodeIndex } from '../index/code-index.ts';
import { mayHaveSymbols } from '../languages/languages.ts';
import type { RankedSegment, SegmentView } from '../ranking/segment.ts';
import { asTestName } from '../ranking/terms.ts';
import { wordsOfName } from '../symbols/test-names.ts';
import {
  filesMatching,
  type Gathered,
  gather,
  type Mentions,
  type QueryContext,
  sourceFirst,
} from './mentions.ts';
import { lastNameIn, type SymbolHit, SymbolMatcher, type SymbolQuery } from './symbol-query.ts';

/** With more unparsed files than this mentioning a name, the likely ones are picked by a regex. */
const FEW_FILES = 48;

interface IndexedPart {
  views: SegmentView[];
  /** The selected files that the index lacks, or may hold an old version of. */
  others: Set<string>;
}

/** Looks in the code index, and parses the files that it lacks if they mention the name. */
export async function findSymbols(
  context: QueryContext,
  query: SymbolQuery,
): Promise<Gathered<SymbolHit>> {
  const { index, filters, enough, deadline } = context;
  const matcher = new SymbolMatcher(query);
  const { index: code } = index.code;
  const usesIndex = index.files.isListed && code.segments.size > 0;
  const indexed = usesIndex
    ? await index.files.withSelection(filters, deadline, (selection) =>
        indexedPartOf(code, selection),
      )
    : undefined;

  const known = await lookUp(indexed?.views ?? [], matcher, enough);
  if (indexed?.others.size === 0) return { hits: known, filesLeft: 0, unparsed: [], isWhole: true };
  const isWanted = (path: string): boolean =>
    (indexed?.others.has(path) ?? mayHaveSymbols(path)) && matcher.wantsFile(path);
  const parsed = await parseMentions(context, matcher, isWanted);
  return { ...parsed, hits: known.concat(parsed.hits) };
}

function indexedPartOf(code: CodeIndex, selection: Selection): IndexedPart | undefined {
  if (selection.timedOut) return undefined;
  const isCurrent = (file: FileEntry): boolean => code.isIndexed(file) && !code.pending.has(file);
  const others = selection.files.filter((file) => !isCurrent(file) && mayHaveSymbols(file.name));
  return {
    views: code.views(0, (file) => rankOf(selection, file) >= 0 && isCurrent(file)),
    others: new Set(others.map((file) => file.path)),
  };
}

/** Whole names are looked up first, so that a limit never costs one of them. */
async function lookUp(
  views: SegmentView[],
  matcher: SymbolMatcher,
  enough: number,
): Promise<SymbolHit[]> {
  const { text, allowsPart } = matcher.query;
  const pacer = new Pacer();
  const hits: SymbolHit[] = [];
  const collect = async (
    isExact: boolean,
    chunksOf: (segment: RankedSegment) => Iterable<number>,
  ): Promise<void> => {
    for (const { segment, isVisible } of views) {
      for (const at of chunksOf(segment)) {
        if (hits.length >= enough) return;
        const slot = segment.slotOfChunk(at);
        const path = segment.paths[slot] as string;
        if (!isVisible[slot] || !matcher.wantsFile(path)) continue;
        const chunk = segment.chunkAt(at);
        const channel = matcher.channelOf(chunk);
        if (channel && isExact === (channel === 'exact')) hits.push({ path, chunk, channel });
      }
      if (pacer.isDue()) await pacer.rest();
    }
  };

  const names = [text, lastNameIn(text), asTestName(wordsOfName(text))];
  await collect(true, (segment) => new Set(names.flatMap((name) => segment.chunksDefining(name))));
  if (allowsPart) await collect(false, (segment) => segment.chunksWithNamePart(text.toLowerCase()));
  return hits;
}

async function parseMentions(
  context: QueryContext,
  { query, mention }: SymbolMatcher,
  isWanted: (path: string) => boolean,
): Promise<Gathered<SymbolHit>> {
  const { texts, caseSensitive } = mention;
  const [name = '', ...others] = rarestFirst(context.index.text, texts);
  const holding = (text: string): Promise<Mentions> =>
    filesMatching(context, { text, isRegex: false, caseSensitive });
  const found = await holding(name);
  const { isWhole } = found;
  let paths = sourceFirst(found.paths.filter(isWanted));
  for (const text of others) {
    if (paths.length <= FEW_FILES) break;
    const also = await holding(text);
    const holders = new Set(also.paths);
    if (also.isWhole) paths = paths.filter((path) => holders.has(path));
  }
  const parse = (chosen: string[]): Promise<Gathered<SymbolHit>> =>
    gather(context, { paths: chosen, isWhole }, (job) =>
      context.parsers.run('symbolsIn', { ...job, query }, job.deadline),
    );
  if (paths.length <= FEW_FILES) return parse(paths);

  const text = definitionPattern(name, query.allowsPart);
  const likely = new Set(
    (await filesMatching(context, { text, isRegex: true, caseSensitive })).paths,
  );
  const first = await parse(paths.filter((path) => likely.has(path)));
  const rest = paths.filter((path) => !likely.has(path));
  if (first.hits.length > 0 && rest.length > FEW_FILES)
    return { ...first, filesLeft: first.filesLeft + rest.length };
  const second = await parse(rest);
  return {
    hits: first.hits.concat(second.hits),
    filesLeft: first.filesLeft + second.filesLeft,
    unparsed: first.unparsed.concat(second.unparsed),
    isWhole,
  };
}

/** The lines on which most definitions stand: after a keyword, not indented, or opening a body. */
function definitionPattern(given: string, allowsPart: boolean): string {
  const word = '[A-Za-z0-9_]';
  const name = allowsPart ? `${word}*${escapeRegex(given)}${word}*` : escapeRegex(given);
  const keywords =
    'class|trait|interface|type|def|fn|func|function|let|var|module|mod|namespace|define|macro_rules!';
  return [
    `(?:${keywords})[ \\t]+${name}(?:$|[^A-Za-z0-9_])`,
    `(?:struct|union|enum)[ \\t]+${name}[ \\t\\r]*(?:[{:<(]|$)`,
    `^(?:[A-Za-z_}](?:[^(=]|\\([0-9, ]+\\))*[ \\t*&:.]|func \\(.*\\) )?${name}[ \\t]*[(=\\[;<:]`,
    `^[ \\t]+(?:[A-Za-z0-9_<>\\[\\],?*&]+ +)*${name}(?:<.*>)?\\(.*\\).*\\{[ \\r]*$`,
  ].join('|');
}
