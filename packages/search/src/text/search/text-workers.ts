import { hasCode } from '@repohub/core';
import { ThreadPool } from '@repohub/core/threads';
import { LRUCache } from 'lru-cache';
import type { BuildJobs } from '../index/build-thread.ts';
import type { Builders } from '../index/text-indexer.ts';
import { type Pattern, type Strategy, strategyForPlainText } from '../pattern/strategy.ts';
import type { MatchBatch } from '../scan/match-batch.ts';
import { probeRipgrep, type RipgrepStatus } from '../scan/ripgrep.ts';
import { runAtOnce } from '../scan/run-job.ts';
import type { ScanJob } from '../scan/scan-job.ts';
import type { ContextJob, ScanJobs } from '../scan/scan-thread.ts';

/** Threads beyond what one search may use, so that a slow search cannot hold up the others. */
const SPARE_SCAN_THREADS = 2;
const MAX_BUILD_THREADS = 4;
/** A scan thread indexes this much in less time than a build thread takes to start. */
const MAX_SLIGHT_WEIGHT = 2 * 1024 * 1024;
const BUILD_NICENESS = 10;
const SMALL_HEAP = { maxYoungGenerationSizeMb: 4 };

/** The threads that read files, shared by all projects. Building yields to searching. */
export class TextWorkers {
  readonly ripgrep: Promise<RipgrepStatus>;
  readonly builders: Builders;

  private startedScanPool: ThreadPool<ScanJobs> | undefined;
  private readonly strategies = new LRUCache<string, Strategy>({ max: 64 });

  constructor(
    readonly threads: number,
    ripgrepPath: string | undefined,
    copiesText: boolean,
  ) {
    this.ripgrep = probeRipgrep(ripgrepPath);

    const buildThreads = Math.min(threads, MAX_BUILD_THREADS);
    const buildPool = new ThreadPool<BuildJobs>(new URL('./build-thread.js', import.meta.url), {
      minThreads: 0,
      maxThreads: buildThreads,
      idleTimeout: 5000,
      resourceLimits: SMALL_HEAP,
      // Elsewhere than on Linux this would lower the whole process.
      niceIncrement: process.platform === 'linux' ? BUILD_NICENESS : 0,
    });
    this.builders = {
      count: buildThreads,
      copiesText,
      build: (job, weight) =>
        weight <= MAX_SLIGHT_WEIGHT && this.startedScanPool
          ? this.startedScanPool.run('buildSegment', job)
          : buildPool.run('buildSegment', job),
      identify: (files) => buildPool.run('identify', files),
    };
  }

  /** The scan threads start late, or they would slow the first listing of a large tree. */
  startScanThreads(): ThreadPool<ScanJobs> {
    this.startedScanPool ??= new ThreadPool(new URL('./scan-thread.js', import.meta.url), {
      minThreads: Math.min(this.threads, 2),
      maxThreads: this.threads + SPARE_SCAN_THREADS,
      idleTimeout: 20_000,
      resourceLimits: SMALL_HEAP,
    });
    return this.startedScanPool;
  }

  /** A regex is compiled where a deadline can stop it. */
  async strategyFor(pattern: Pattern, deadline: number): Promise<Strategy> {
    const plain = strategyForPlainText(pattern);
    if (plain) return plain;
    const key = JSON.stringify(pattern);
    const known = this.strategies.get(key);
    if (known) return known;

    const { path: ripgrep } = await this.ripgrep;
    const strategy = await this.startScanThreads().run(
      'strategyForRegex',
      { pattern, ripgrep, deadline },
      deadline,
    );
    this.strategies.set(key, strategy);
    return strategy;
  }

  /** A regex always runs where a deadline can stop it, however little it reads. */
  async scan(job: ScanJob): Promise<MatchBatch> {
    const isQuick = job.isSmall && job.engine === 'native' && job.strategy.needleDecides;
    return (isQuick && runAtOnce(job)) || this.startScanThreads().run('scan', job, job.deadline);
  }

  /** Matches are worth returning without their context, so running out of time is no failure. */
  async readContext(job: ContextJob): Promise<(Map<number, string> | undefined)[]> {
    try {
      return await this.startScanThreads().run('readContext', job, job.deadline);
    } catch (error) {
      if (hasCode(error, 'deadline_exceeded')) return [];
      throw error;
    }
  }
}
