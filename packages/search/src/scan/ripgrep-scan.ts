import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { HubError, messageOf } from '@repohub/core';
import type { MatchCollector } from './match-collector.ts';
import { MAX_LINE_BYTES } from './read-chunks.ts';
import { patternArguments } from './ripgrep.ts';
import { OutputParser } from './ripgrep-output.ts';
import { mustStop, type ScanJob } from './scan-job.ts';
import { note } from './traits.ts';

const STOP_CHECK_MS = 10;
const FILE_ERROR = /^rg: \.\/(.*): (.*) \(os error (\d+)\)$/gm;
const GONE_ERROR_NUMBERS = ['2', '20'];

/** One thread keeps the files in order, so a search that stops early is repeatable. */
const OUTPUT_ARGUMENTS = [
  '--threads=1',
  '--no-mmap',
  '--no-ignore',
  '--max-depth=0',
  '--heading',
  '--with-filename',
  '--null',
  '--line-number',
  '--color=never',
  `--max-columns=${MAX_LINE_BYTES}`,
  '--max-columns-preview',
];

/** Has ripgrep search some of a job's files, given by position. Resolves to true if time ran out. */
export async function scanWithRipgrep(
  job: ScanJob,
  paths: string[],
  positions: number[],
  collector: MatchCollector,
): Promise<boolean> {
  const files = positions.map((position) => `./${paths[position]}`);
  const options = [...OUTPUT_ARGUMENTS, ...patternArguments(job.plan.pattern), '--'];
  const child = spawn(job.ripgrep as string, options.concat(files), {
    cwd: job.root,
    stdio: ['ignore', 'pipe', 'pipe'],
  });

  const parser = createParser(job, paths, positions, collector);
  let complaints = '';
  let hasEnough = false;
  let timedOut = false;
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaints += text;
  });
  child.stdout.on('data', (data: Buffer) => {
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
    const fileErrors = noteFileErrors(complaints, collector);
    const hasFailed = exitCode === null ? !child.killed : exitCode > 1 && fileErrors === 0;
    if (hasFailed) throw new Error(complaints.split('\n')[0] || 'it was killed');
    return timedOut;
  } catch (error) {
    throw new HubError('backend_unavailable', `ripgrep failed: ${messageOf(error)}. Try again.`);
  } finally {
    clearInterval(stopCheck);
  }
}

function createParser(
  job: ScanJob,
  paths: string[],
  positions: number[],
  collector: MatchCollector,
): OutputParser {
  // Files handed on may come before matches already collected, so they get a limit of their own.
  const limit = collector.count + job.limit;
  let next = 0;
  let currentPath: string | undefined;
  return new OutputParser({
    line(path, line, bytes, start, end) {
      if (path !== currentPath) {
        while (next < positions.length && paths[positions[next] as number] !== path) next++;
        currentPath = path;
      }
      collector.add(positions[next] as number, line, bytes, start, end);
      return collector.count < limit;
    },
    binary(path, hadMatches) {
      note(collector.notes, hadMatches ? 'binaryTail' : 'binary', path);
    },
  });
}

function noteFileErrors(complaints: string, collector: MatchCollector): number {
  const errors = [...complaints.matchAll(FILE_ERROR)];
  for (const [, path, reason, number] of errors) {
    const isGone = GONE_ERROR_NUMBERS.includes(number as string);
    if (!isGone) note(collector.notes, 'unreadable', `${path} (${reason})`);
  }
  return errors.length;
}
