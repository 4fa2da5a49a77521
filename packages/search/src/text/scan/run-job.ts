import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { HubError, messageOf } from '@repohub/core';
import { compilePattern } from '@repohub/core/regex';
import { foldText, type Requirement } from '../pattern/requirement.ts';
import type { Strategy } from '../pattern/strategy.ts';
import type { MatchBatch } from './match-batch.ts';
import { MatchCollector } from './match-collector.ts';
import { NativeScan } from './native-scan.ts';
import { patternArguments } from './ripgrep.ts';
import { type OutputListener, OutputParser } from './ripgrep-output.ts';
import { mustStop, type ScanJob } from './scan-job.ts';
import { note } from './traits.ts';
import { MAX_LINE_BYTES } from './window.ts';

/** Once ripgrep is this far past the limit, it is cheaper to start again in path order. */
const UNORDERED_SURPLUS = 50_000;

/** ripgrep hands over this much of a line, in which the excerpt's match is looked for. */
const MAX_PRINTED_LINE_BYTES = 128 * 1024 * 1024;
/** The regex sees such a line in pieces, which overlap so that a match lies whole in one. */
const PIECE_OVERLAP_BYTES = 65_536;

const STOP_CHECK_MS = 10;
/** In parallel, ripgrep writes each file's matches apart. A pause lets them gather for one read. */
const WORTHWHILE_READ_BYTES = 16_384;
const READ_PAUSE_MS = 2;
const FILE_ERROR = /^rg: \.\/(.*?): ([^:\n]*) \(os error (\d+)\)$/gms;
const GONE_ERROR_NUMBERS = ['2', '20'];
/** A broken line in a parent folder's ignore file is reported, and passed over like any other. */
const IGNORE_FILE_ERROR = /^.*: line \d+: .*$/gm;

const OUTPUT_ARGUMENTS = [
  '--no-mmap',
  '--no-ignore-messages',
  '--heading',
  '--with-filename',
  '--null',
  '--line-number',
  '--color=never',
  `--max-columns=${MAX_PRINTED_LINE_BYTES}`,
  '--max-columns-preview',
];

/** Named files have passed the filters already. One that has become a folder is not entered. */
const NAMED_FILE_OPTIONS = ['--no-ignore', '--max-depth=0'];

export function runJob(job: ScanJob): Promise<MatchBatch> {
  return job.engine === 'ripgrep' ? runWithRipgrep(job) : runNatively(job);
}

/** Runs a job without waiting for anything. Gives undefined if it turns out to need ripgrep. */
export function runAtOnce(job: ScanJob): MatchBatch | undefined {
  const collector = collectorFor(job);
  const scan = new NativeScan(job, collector);
  scan.run();
  return scan.handedOn.length === 0 ? collector.finish(scan.timedOut) : undefined;
}

async function runNatively(job: ScanJob): Promise<MatchBatch> {
  const collector = collectorFor(job);
  const scan = new NativeScan(job, collector);
  scan.run();
  if (scan.handedOn.length === 0 || scan.timedOut) return collector.finish(scan.timedOut);

  const rest = { paths: scan.handedOn, inOrder: true, limit: job.limit };
  const end = await scanWithRipgrep(job, rest, collector);
  collector.sort();
  return collector.finish(end === 'timed_out');
}

/** A search that stops at its limit must keep the first matches, whichever threads found them. */
async function runWithRipgrep(job: ScanJob): Promise<MatchBatch> {
  const paths = job.paths.split('\0');
  let collector = collectorFor(job);
  let end = await scanWithRipgrep(
    job,
    { paths, inOrder: false, limit: job.limit + UNORDERED_SURPLUS },
    collector,
  );
  if (end === 'limit_reached') {
    collector = collectorFor(job);
    end = await scanWithRipgrep(job, { paths, inOrder: true, limit: job.limit }, collector);
  }
  collector.sort();
  return collector.finish(end === 'timed_out');
}

function collectorFor({ keepsLines, strategy }: ScanJob): MatchCollector {
  return new MatchCollector(keepsLines, (line) => locateMatch(strategy, line));
}

function locateMatch(strategy: Strategy, line: Buffer): number {
  for (let start = 0; start < line.length; start += MAX_LINE_BYTES - PIECE_OVERLAP_BYTES) {
    const piece = line.subarray(start, start + MAX_LINE_BYTES);
    const text = piece.toString();
    const match = compilePattern(strategy.pattern).find(text);
    if (!match) continue;
    if (!text.includes('\uFFFD')) return start + match.start;
    // Decoding widens invalid bytes, so the position is found again in the bytes themselves.
    return start + Math.max(0, piece.indexOf(match.value.split('\uFFFD')[0] ?? ''));
  }
  // A match that spans lines has only a part in this one.
  return firstLiteralIn(foldText(line.toString('latin1')), strategy.requirement);
}

function firstLiteralIn(bytes: string, requirement: Requirement): number {
  if (requirement.kind === 'literal') {
    return Math.max(0, bytes.indexOf(Buffer.from(requirement.text).toString('latin1')));
  }
  return requirement.parts.map((part) => firstLiteralIn(bytes, part)).find(Boolean) ?? 0;
}

interface RipgrepPass {
  paths: string[];
  /** In path order ripgrep uses one thread. Otherwise it uses many, and files come in any order. */
  inOrder: boolean;
  /** It is stopped once it has given this many matches. */
  limit: number;
}

type RipgrepEnd = 'finished' | 'limit_reached' | 'timed_out';

async function scanWithRipgrep(
  job: ScanJob,
  pass: RipgrepPass,
  collector: MatchCollector,
): Promise<RipgrepEnd> {
  const child = spawn(job.ripgrep as string, argumentsFor(job, pass), {
    cwd: job.root,
    stdio: ['ignore', 'pipe', 'pipe'],
  });

  const parser = createParser(job, pass, collector);
  let complaints = '';
  let hasEnough = false;
  let timedOut = false;
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaints += text;
  });
  child.stdout.on('data', (data: Buffer) => {
    if (!pass.inOrder && data.length < WORTHWHILE_READ_BYTES)
      Atomics.wait(job.stopFlag, 0, 0, READ_PAUSE_MS);
    if (hasEnough || parser.push(data)) return;
    hasEnough = true;
    child.kill('SIGKILL');
  });
  const stopCheck = setInterval(() => {
    if (hasEnough || !mustStop(job)) return;
    timedOut = true;
    child.kill('SIGKILL');
  }, STOP_CHECK_MS);

  try {
    const [exitCode] = await once(child, 'close');
    if (!hasEnough) parser.end();
    const unexplained = noteFileErrors(complaints.replace(IGNORE_FILE_ERROR, ''), collector);
    if (exitCode === null && !child.killed) throw new Error('it was killed');
    if (exitCode > 1 && unexplained) note(collector.notes, 'unreadable', unexplained);
    if (timedOut) return 'timed_out';
    return hasEnough ? 'limit_reached' : 'finished';
  } catch (error) {
    throw new HubError('backend_unavailable', `ripgrep failed: ${messageOf(error)}. Try again.`);
  } finally {
    clearInterval(stopCheck);
  }
}

function argumentsFor({ strategy, threads, walkOptions }: ScanJob, pass: RipgrepPass): string[] {
  const ordering = walkOptions ? '--sort=path' : '--threads=1';
  const options = [
    ...OUTPUT_ARGUMENTS,
    pass.inOrder ? ordering : `--threads=${threads}`,
    // Only ripgrep can say where such a pattern matches. For any other that would only slow it.
    ...(strategy.needsRipgrep ? ['--column'] : []),
    ...(walkOptions ?? NAMED_FILE_OPTIONS),
    ...patternArguments(strategy.pattern),
    '--',
  ];
  return options.concat(pass.paths.map((path) => `./${path}`));
}

function createParser(job: ScanJob, pass: RipgrepPass, collector: MatchCollector): OutputParser {
  const limit = collector.count + pass.limit;
  const listener: OutputListener = {
    line(path, line, bytes, start, end, matchAt) {
      collector.add(path, line, bytes, start, end, matchAt);
      return collector.count < limit && (pass.inOrder || !collector.isFull);
    },
    binary(path, hadMatches) {
      note(collector.notes, hadMatches ? 'binaryTail' : 'binary', path);
    },
  };
  return new OutputParser(listener, job.strategy.needsRipgrep);
}

/** Returns what else ripgrep complained of. */
function noteFileErrors(complaints: string, collector: MatchCollector): string {
  for (const [, path, reason, number] of complaints.matchAll(FILE_ERROR)) {
    const isGone = GONE_ERROR_NUMBERS.includes(number as string);
    if (!isGone) note(collector.notes, 'unreadable', `${path} (${reason})`);
  }
  return complaints.replace(FILE_ERROR, '').trim();
}
