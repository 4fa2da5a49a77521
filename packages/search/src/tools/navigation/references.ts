/** The kinds of `find` that follow a symbol: `usages`, `callers`, `implementations` and `tests`. */

import { nameSome, plural, printable, type Target } from '@repohub/core';
import type { FoundReferences } from '../../code/navigation/find-references.ts';
import type { findTests } from '../../code/navigation/find-tests.ts';
import { noTotals, type Reference } from '../../code/references/describer.ts';
import { BASES, type Basis } from '../../code/references/marks.ts';
import type { NavigationJob } from '../../service/index-thread.ts';
import type { SearchService } from '../../service/search-service.ts';
import {
  type FoundSymbol,
  factsOf,
  moreAdvice,
  type Results,
  remarksOf,
  renderRemarks,
} from '../common/code-replies.ts';
import { gatherHits, type Owned } from '../common/gathered-hits.ts';
import { type FileRow, renderByFile, runsOf } from '../common/match-lines.ts';
import { chunkIdOf, locate, type SearchRoot } from '../common/roots.ts';
import { serverRemarks } from '../common/server-remarks.ts';
import type { NamedSubject } from './subject.ts';

export type ReferenceKind = 'usages' | 'callers' | 'implementations' | 'tests';

/** The id, kind and signature are those of the symbol around it. */
interface FoundReference extends FoundSymbol {
  text: string;
  basis: Basis;
  /** What it leads to, where the hits lead to several things. */
  refers_to?: string;
  /** For a test: the symbols through which it reaches the one asked for. */
  through?: string[];
}

export interface ReferenceReply extends Results<FoundReference> {
  kind: ReferenceKind;
  /** Lines by their basis. A namesake is known to mean something else, and is not listed. */
  totals: {
    compiler?: number;
    resolved: number;
    name: number;
    namesakes: number;
    relation: 'eq' | 'gte';
  };
}

export interface ReferenceQuestion {
  target: Target;
  kind: ReferenceKind;
  subject: NamedSubject;
  roots: SearchRoot[];
  limit: number;
  session: string | undefined;
  jobFor(root: SearchRoot, enough: number): NavigationJob;
}

type Hit = Pick<Reference, 'path' | 'line' | 'text' | 'basis' | 'enclosing'> &
  Partial<Pick<Reference, 'label' | 'isParsed'>> & { through?: string[] };

const NOTHING: Record<ReferenceKind, string> = {
  usages: 'No usage in code. workspace_search also finds comments, strings and documents.',
  callers: 'No call was found. It may be passed as a value: try usages.',
  implementations: 'Nothing extends, implements or overrides it.',
  tests:
    'No test reaches it by name within six calls. Tests that start a program, or go through a framework, are not seen.',
};

const HEADINGS: Record<Basis, string> = {
  compiler: 'From the compiler:',
  resolved: 'Resolved by the hub, where the compiler could not tell:',
  name: 'By name only, so these may mean something else:',
};

export async function findReferences(
  service: SearchService,
  question: ReferenceQuestion,
): Promise<ReferenceReply> {
  const { target, kind, subject, roots, limit, session, jobFor } = question;
  const sums = noTotals();
  const servers: FoundReferences['servers'] = [];
  let isExact = true;
  let isDefined = false;
  // Every project is asked, since a later one's resolved hits come before an earlier one's guesses.
  const found = await gatherHits<Hit>(target, roots, Number.POSITIVE_INFINITY, async (root) => {
    const job = { ...jobFor(root, limit + 1), subject: subject.inProject(root.project) };
    const own =
      kind === 'tests'
        ? testsAsReferences(await service.run('tests', job), limit)
        : await service.run('references', { ...job, kind });
    for (const basis of [...BASES, 'namesake'] as const) sums[basis] += own.totals[0]?.[basis] ?? 0;
    isExact &&= own.isExact && own.isWhole && own.filesLeft === 0;
    isDefined ||= Boolean(own.subjects[0]?.origins.length);
    servers.push(...own.servers);
    return own;
  });

  const hits = found.hits.toSorted(
    (left, right) => BASES.indexOf(left.basis) - BASES.indexOf(right.basis),
  );
  const shown = hits.slice(0, limit);
  const labels = new Set(hits.flatMap(({ label }) => label ?? []));
  const hasMore = hits.length > limit;
  const { ids } = subject;
  const ofServers = serverRemarks(servers, "so this is the hub's own answer");
  const notes = [
    hits.length === 0 && NOTHING[kind],
    // Ids help only to choose among resolved hits that no heading tells apart.
    ids.length > 1 &&
      (labels.size === 1
        ? `These are for all ${ids.length} definitions: ${nameSome(ids)}. Give one of them as symbol to narrow it.`
        : `These are for all ${ids.length} definitions. A chunk id as symbol narrows it.`),
    !isDefined &&
      subject.isOnlyByType &&
      'No declaration of that member was found in the type: check its spelling.',
    sums.compiler + sums.resolved === 0 && hits.length > 0 && 'Matched by name, not by type.',
    sums.name > 0 && service.reminders.isDue(session, ofServers.offer) && ofServers.offer,
    shown.some(({ isParsed }) => isParsed === false) &&
      'In files with no parser, comments and strings count too.',
    hasMore && moreAdvice(limit),
  ];
  return {
    kind,
    results: shown.map((hit) =>
      resultOf(target, hit, labels.size > 1 || kind === 'implementations'),
    ),
    totals: {
      compiler: ofServers.hasAnswered ? sums.compiler : undefined,
      resolved: sums.resolved,
      name: sums.name,
      namesakes: sums.namesake,
      relation: isExact ? 'eq' : 'gte',
    },
    has_more: hasMore || undefined,
    ...remarksOf(
      notes,
      [...subject.warnings, ...found.warnings, ...ofServers.warnings].filter(
        (each, at, all) =>
          all.findLastIndex(
            ({ code, project }) => code === each.code && project === each.project,
          ) === at,
      ),
    ),
  };
}

function testsAsReferences(found: Awaited<ReturnType<typeof findTests>>, limit: number) {
  const hits = found.hits
    .filter(({ isTest }) => isTest)
    .map(({ chunk, ...hit }): Hit => ({ ...hit, enclosing: chunk }));
  const resolved = hits.filter(({ basis }) => basis === 'resolved').length;
  return {
    ...found,
    hits,
    totals: [{ ...noTotals(), resolved, name: hits.length - resolved }],
    isExact: hits.length <= limit,
    servers: [],
  };
}

function resultOf(target: Target, hit: Owned<Hit>, withLabel: boolean): FoundReference {
  const { project, path, line, text, enclosing, basis, label, through } = hit;
  return {
    chunk_id: enclosing.key ? chunkIdOf(target, project, path, enclosing) : undefined,
    ...locate(target, project, path),
    line,
    text,
    ...factsOf(enclosing),
    score: 1,
    basis,
    refers_to: withLabel ? label : undefined,
    through: through?.length ? through : undefined,
  };
}

export function renderReferences(reply: ReferenceReply): string {
  const lines = runsOf(reply.results, ({ basis }) => basis).flatMap((hits, at) => [
    ...(at > 0 ? [HEADINGS[hits[0].basis]] : []),
    ...renderHits(hits, reply.kind),
  ]);
  return [...lines, ...totalsLine(reply), ...renderRemarks(reply)].join('\n');
}

/** What hits refer to is said once, above them. An implementation is the only one of its name. */
function renderHits(hits: FoundReference[], asked: ReferenceKind): string[] {
  const headingOf = ({ refers_to }: FoundReference): string =>
    refers_to && asked !== 'implementations' ? `Of ${printable(refers_to)}:` : '';
  const toldWays = new Set<string>();
  return [...new Set(['', ...hits.map(headingOf)])].flatMap((heading) => {
    const own = hits.filter((hit) => headingOf(hit) === heading);
    const rows = own.map((hit, at) => rowOf(hit, own[at - 1], asked, toldWays));
    return [...(heading ? [heading] : []), ...renderByFile(rows)];
  });
}

/** Usages are lines. The other kinds ask for the symbols around the lines, and each is said once. */
function rowOf(
  hit: FoundReference,
  last: FoundReference | undefined,
  asked: ReferenceKind,
  toldWays: Set<string>,
): FileRow {
  const { path, chunk_id = '', kind, line, text, refers_to, through } = hit;
  const isNewSymbol = asked !== 'usages' && kind !== 'Block' && chunk_id !== last?.chunk_id;
  const symbol = isNewSymbol ? ` ${printable(chunk_id.slice(chunk_id.indexOf('#')))}` : '';
  const start = `${line}${symbol}:${symbol && ' '}`;
  const end = refers_to && asked === 'implementations' ? ` → ${printable(refers_to)}` : '';
  return {
    path,
    row: `${start}${through ? `through ${printable(newPartOf(through, toldWays))}` : text}${end}`,
  };
}

/** A way ends at the first symbol from which an earlier line has told the rest. */
function newPartOf(way: string[], told: Set<string>): string {
  const rests = way.map((_, at) => way.slice(at).join(', '));
  const known = rests.findIndex((rest) => told.has(rest));
  for (const rest of rests) told.add(rest);
  const isShorter = known >= 0 && known < way.length - 1;
  return isShorter ? `${way.slice(0, known + 1).join(', ')}…` : way.join(', ');
}

/** Lines that are all shown count themselves, and their headings give their basis. */
function totalsLine({ totals, has_more }: ReferenceReply): string[] {
  const { compiler = 0, resolved, name, namesakes, relation } = totals;
  const counts = [
    compiler > 0 && `${compiler} from the compiler`,
    resolved > 0 && `${resolved} resolved`,
    name > 0 && `${name} by name only`,
  ].filter(Boolean);
  const isCounted = counts.length > 0 && (has_more || relation === 'gte' || compiler > 0);
  const sentences = [
    isCounted && `${relation === 'gte' ? 'At least ' : ''}${counts.join(', ')}.`,
    namesakes > 0 && `Left out: ${plural(namesakes, 'line')} with a namesake.`,
  ].filter(Boolean);
  return sentences.length > 0 ? [sentences.join(' ')] : [];
}
