import { HubError } from '@repohub/core';
import { UTF8 } from '@repohub/core/text';
import { walkOptionsFor } from '../files/filters.ts';
import type { Selection } from '../files/selector.ts';
import type { Plan } from '../pattern/plan.ts';
import type { JobFiles } from '../scan/scan-job.ts';
import { mergeNotes, type Notes, type ReportedTrait } from '../scan/traits.ts';
import { findCandidates, noteKnownTraits } from './candidates.ts';
import { coverageOf, resultOf, unknownCoverage } from './coverage.ts';
import { chooseEngine, isBarelyNarrowed, isWalkFaster, jobsOf } from './job-plan.ts';
import type { ProjectIndex } from './project-index.ts';
import { runJobs } from './run-jobs.ts';
import type { Coverage, SearchRequest, SearchResult } from './search-request.ts';
import type { Workers } from './workers.ts';

/** How long a search waits for a new project's first listing, before ripgrep walks it instead. */
const LISTING_PATIENCE_MS = 150;

/** Who reads what, for one search. */
interface Route {
  engine: SearchResult['engine'];
  jobs: Iterator<JobFiles>;
  coverage: Coverage;
}

/** Gives undefined if time ran out before anything could be read. */
export async function searchText(
  index: ProjectIndex,
  request: SearchRequest,
  workers: Workers,
): Promise<SearchResult | undefined> {
  const { project, encoding, deadline, keepsLines, stopFlag, maxMatches: limit } = request;
  const plan = await workers.plan(request.pattern, deadline);
  const { path: ripgrep } = await workers.ripgrep;
  // ripgrep has decoders of its own, and knows fewer encodings.
  const mayUseRipgrep = ripgrep !== undefined && encoding === UTF8;
  if (plan.needsRipgrep && !mayUseRipgrep) {
    const message = 'A pattern of raw bytes, or one this large, works only with encoding utf-8.';
    throw new HubError('unsupported_operation', message);
  }

  const threads = workers.scanners.count;
  const route = await new Router(index, request, plan, mayUseRipgrep, threads).choose();
  if (!route) return undefined;

  const engine = route.engine === 'ripgrep' ? 'ripgrep' : 'native';
  const met: Notes = {};
  const outcome = await runJobs(
    route.jobs,
    {
      root: project.root,
      encoding,
      plan,
      engine,
      ripgrep,
      threads,
      keepsLines,
      limit,
      deadline,
      stopFlag,
    },
    workers.scanners,
    met,
  );

  const { notes } = route.coverage;
  // ripgrep reports a binary tail even where the index has done so.
  if (engine === 'ripgrep' && notes.binaryTail) delete met.binaryTail;
  for (const trait of ['crlf', 'notUtf8'] as const) {
    if (!traitsWorthMentioning(plan).includes(trait)) delete met[trait];
  }
  mergeNotes(notes, met);
  return resultOf(route.engine, route.coverage, outcome);
}

class Router {
  constructor(
    private readonly index: ProjectIndex,
    private readonly request: SearchRequest,
    private readonly plan: Plan,
    private readonly mayUseRipgrep: boolean,
    private readonly threads: number,
  ) {}

  async choose(): Promise<Route | undefined> {
    const { index } = this;
    const { filters, deadline } = this.request;
    const route = (selection: Selection): Route => this.routeFor(selection);
    if (index.isListed || !this.mayUseRipgrep) return index.withSelection(filters, deadline, route);

    // A stored index is worth waiting for: a walk would take as long, and slow the listing.
    const patience = index.hasStoredIndex ? (deadline - Date.now()) / 2 : LISTING_PATIENCE_MS;
    const listed = await index.withSelection(
      filters,
      Math.min(deadline, Date.now() + patience),
      route,
    );
    return listed && !listed.coverage.timedOut ? listed : this.walk(unknownCoverage());
  }

  private routeFor(selection: Selection): Route {
    const { plan, mayUseRipgrep } = this;
    const { text } = this.index;
    const { encoding } = this.request;
    const coverage = coverageOf(selection);
    noteKnownTraits(coverage.notes, text, selection, traitsWorthMentioning(plan), encoding);
    if (mayUseRipgrep && isWalkFaster(text, selection, plan)) return this.walk(coverage);

    const { list, usedIndex } = findCandidates(text, selection, plan, encoding);
    if (mayUseRipgrep && isBarelyNarrowed(plan, list, selection)) return this.walk(coverage);
    const reader = chooseEngine(plan, list, mayUseRipgrep);
    const nativeEngine = usedIndex ? 'index' : 'scan';
    const engine = reader === 'native' ? nativeEngine : reader;
    return { engine, jobs: jobsOf(list, reader, this.threads), coverage };
  }

  private walk(coverage: Coverage): Route {
    const { filters } = this.request;
    // ripgrep meets, and reports, the same unreadable folders as the listing.
    delete coverage.notes.unreadable;
    const job: JobFiles = {
      paths: filters.root,
      reads: new Float64Array(),
      walkOptions: walkOptionsFor(filters),
    };
    return { engine: 'ripgrep', jobs: [job].values(), coverage };
  }
}

/** Line ends and encodings are mentioned only where they can hide a match of this pattern. */
function traitsWorthMentioning({ pattern, missesCrlfLineEnds }: Plan): ReportedTrait[] {
  const traits: ReportedTrait[] = ['binary', 'binaryTail'];
  if (missesCrlfLineEnds) traits.push('crlf');
  if (Buffer.byteLength(pattern.text) > pattern.text.length) traits.push('notUtf8');
  return traits;
}
