/** The kinds of `find` that follow a symbol: `usages`, `callers`, `implementations` and `tests`. */

import { nameSome, plural, printable, type Target } from '@repohub/core';
import type { findTests } from '../../code/navigation/find-tests.ts';
import type { Basis, Reference } from '../../code/references/describer.ts';
import type { Totals } from '../../code/references/reference-job.ts';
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
import { chunkIdOf, locate, type SearchRoot } from '../common/roots.ts';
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
  /** Lines by their basis. A namesake is known to mean something else, and is not listed. */
  totals: { resolved: number; name: number; namesakes: number; relation: 'eq' | 'gte' };
}

export interface ReferenceQuestion {
  target: Target;
  kind: ReferenceKind;
  subject: NamedSubject;
  roots: SearchRoot[];
  limit: number;
  jobFor(root: SearchRoot, enough: number): NavigationJob;
}

type Hit = Pick<Reference, 'path' | 'line' | 'text' | 'basis' | 'enclosing'> &
  Partial<Pick<Reference, 'label' | 'isParsed'>> & { through?: string[] };

const NOTHING: Record<ReferenceKind, string> = {
  usages: 'No usage in code. workspace_search also finds comments, strings and documents.',
  callers: 'No call was found. It may be passed as a value: try usages.',
  implementations: 'Nothing extends, implements or overrides it.',
  tests:
    'No test reaches it by name within four calls. Tests that start a program, or go through a framework, are not seen.',
};

export async function findReferences(
  service: SearchService,
  question: ReferenceQuestion,
): Promise<ReferenceReply> {
  const { target, kind, subject, roots, limit, jobFor } = question;
  const sums: Totals = { resolved: 0, name: 0, namesake: 0, isExact: true };
  let isDefined = false;
  // Every project is asked, since a later one's resolved hits come before an earlier one's guesses.
  const found = await gatherHits<Hit>(target, roots, Number.POSITIVE_INFINITY, async (root) => {
    const job = { ...jobFor(root, limit + 1), subject: subject.inProject(root.project) };
    const own =
      kind === 'tests'
        ? testsAsReferences(await service.run('tests', job), limit)
        : await service.run('references', { ...job, kind });
    for (const basis of ['resolved', 'name', 'namesake'] as const) sums[basis] += own.totals[basis];
    sums.isExact &&= own.totals.isExact && own.isWhole && own.filesLeft === 0;
    isDefined ||= Boolean(own.subjects[0]?.declarationCount);
    return own;
  });

  const hits = found.hits.toSorted(
    (left, right) => Number(left.basis === 'name') - Number(right.basis === 'name'),
  );
  const shown = hits.slice(0, limit);
  const labels = new Set(hits.flatMap(({ label }) => label ?? []));
  const hasMore = hits.length > limit;
  const { ids } = subject;
  const notes = [
    hits.length === 0 && NOTHING[kind],
    ids.length > 1 &&
      `These are for all ${ids.length} definitions: ${nameSome(ids)}. Give one of them as symbol to narrow it.`,
    !isDefined &&
      subject.isOnlyByType &&
      'No declaration of that member was found in the type: check its spelling.',
    sums.resolved === 0 && hits.length > 0 && 'Matched by name, not by type.',
    shown.some(({ isParsed }) => isParsed === false) &&
      'In files with no parser, comments and strings count too.',
    hasMore && moreAdvice(limit),
  ];
  return {
    results: shown.map((hit) => resultOf(target, hit, labels.size > 1)),
    totals: {
      resolved: sums.resolved,
      name: sums.name,
      namesakes: sums.namesake,
      relation: sums.isExact ? 'eq' : 'gte',
    },
    has_more: hasMore || undefined,
    ...remarksOf(
      notes,
      [...subject.warnings, ...found.warnings].filter(
        (each, at, all) => all.findLastIndex(({ code }) => code === each.code) === at,
      ),
    ),
  };
}

function testsAsReferences(found: Awaited<ReturnType<typeof findTests>>, limit: number) {
  const hits = found.hits.map(({ chunk, ...hit }): Hit => ({ ...hit, enclosing: chunk }));
  const resolved = hits.filter(({ basis }) => basis === 'resolved').length;
  return {
    ...found,
    hits,
    totals: { resolved, name: hits.length - resolved, namesake: 0, isExact: hits.length <= limit },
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

/** Each path and each symbol around the hits is said once. */
export function renderReferences(reply: ReferenceReply): string {
  const lines: string[] = [];
  let last: FoundReference | undefined;
  for (const hit of reply.results) {
    const { path, chunk_id = '', kind, line, text, basis, refers_to, through } = hit;
    const isNewBasis = basis !== (last?.basis ?? 'resolved');
    const isNewFile = isNewBasis || path !== last?.path;
    if (isNewBasis && last) lines.push('By name only, so these may mean something else:');
    if (isNewFile) lines.push(printable(path));
    const isNewSymbol = kind !== 'Block' && (isNewFile || chunk_id !== last?.chunk_id);
    const symbol = isNewSymbol ? ` ${printable(chunk_id.slice(chunk_id.indexOf('#')))}` : '';
    const end = refers_to ? ` → ${printable(refers_to)}` : '';
    lines.push(
      ` ${line}${symbol}: ${through ? `through ${printable(through.join(', '))}` : text}${end}`,
    );
    last = hit;
  }
  return [...lines, ...totalsLine(reply), ...renderRemarks(reply)].join('\n');
}

function totalsLine({ totals: { resolved, name, namesakes, relation } }: ReferenceReply): string[] {
  if (resolved + name + namesakes === 0) return [];
  const left = namesakes > 0 ? `; left out: ${plural(namesakes, 'line')} with a namesake` : '';
  return [
    `${relation === 'gte' ? 'At least ' : ''}${resolved} resolved, ${name} by name only${left}.`,
  ];
}
