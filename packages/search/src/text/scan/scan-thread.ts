/** The threads that read files for a search, and compile its regex where a deadline can stop that. */
import { closeSync, fstatSync } from 'node:fs';
import { HubError, messageOf } from '@repohub/core';
import { openForReading } from '@repohub/core/contents';
import { compilePattern, invalidRegexMessage, type TextPattern } from '@repohub/core/regex';
import { LINE_FEED, openText } from '@repohub/core/text';
import { handOver, serveJobs } from '@repohub/core/threads';
import type { RRegex } from 'rregex';
import { buildSegment } from '../index/build-segment.ts';
import { analyse } from '../pattern/analyse.ts';
import { chooseNeedles, furtherNeedlesOf, NOTHING_REQUIRED } from '../pattern/requirement.ts';
import { forAsciiLines, type Pattern, type Strategy } from '../pattern/strategy.ts';
import { type MatchBatch, viewsOf } from './match-batch.ts';
import { excerpt, MAX_EXCERPT_BYTES, textEnd } from './match-collector.ts';
import { checkPattern } from './ripgrep.ts';
import { runJob } from './run-job.ts';
import type { ScanJob } from './scan-job.ts';
import { kernel, readThroughWindow, TEXT_START, window } from './window.ts';

const BEYOND_OWN_ENGINE = /can match invalid UTF-8|exceeds size limit/;

const jobs = {
  strategyForRegex,
  readContext,
  spansOfMatches,
  buildSegment,
  async scan(job: ScanJob): Promise<MatchBatch> {
    const batch = await runJob(job);
    return handOver(batch, viewsOf(batch));
  },
};

export type ScanJobs = typeof jobs;
export default serveJobs(jobs);

interface RegexJob {
  pattern: Pattern;
  ripgrep: string | undefined;
  deadline: number;
}

function strategyForRegex(request: RegexJob): Strategy {
  const { pattern } = request;
  let regex: RRegex;
  try {
    regex = compilePattern(forAsciiLines(pattern));
  } catch (error) {
    return strategyForRipgrep(request, messageOf(error));
  }

  const facts = analyse(regex.syntax());
  if (facts.hasLineBreak && !pattern.multiline) {
    throw new HubError('invalid_argument', 'pattern has a line break. Set multiline to true.');
  }
  if (facts.hasNul) {
    throw new HubError('invalid_argument', 'pattern has a NUL, and binary files are not searched.');
  }
  const needles = pattern.multiline ? [] : chooseNeedles(facts.requirement);
  return {
    pattern,
    requirement: facts.requirement,
    needles,
    furtherNeedles: furtherNeedlesOf(facts.requirement, needles),
    needlesIgnoreCase: true,
    needleIsWord: facts.isWholeWord && !pattern.multiline,
    needleDecides: false,
    needsRipgrep: false,
    missesCrlfLineEnds: facts.hasLineEndAnchor && !facts.hasCarriageReturn,
  };
}

/** ripgrep accepts a few patterns that the built-in engine refuses, so it has the last word. */
function strategyForRipgrep(
  { pattern, ripgrep, deadline }: RegexJob,
  ownComplaint: string,
): Strategy {
  if (!ripgrep && BEYOND_OWN_ENGINE.test(ownComplaint)) {
    const message =
      'A pattern of raw bytes, or one this large, needs ripgrep, which cannot run here.';
    throw new HubError('backend_unavailable', message);
  }
  const complaint = ripgrep ? checkPattern(ripgrep, pattern, deadline) : ownComplaint;
  if (complaint) {
    const message = `${invalidRegexMessage(pattern.text, complaint)} For plain text use mode exact.`;
    throw new HubError('invalid_argument', message);
  }
  return {
    pattern,
    requirement: NOTHING_REQUIRED,
    needles: [],
    furtherNeedles: [],
    needlesIgnoreCase: false,
    needleIsWord: false,
    needleDecides: false,
    needsRipgrep: true,
    missesCrlfLineEnds: false,
  };
}

export interface ContextRequest {
  file: string;
  encoding: string;
  /** The matching lines, in order. */
  lines: number[];
  radius: number;
  /** When the search ended. A file changed after that has no context that belongs to its matches. */
  searchedAt: number;
}

export interface ContextJob {
  requests: ContextRequest[];
  deadline: number;
}

/** For each request, the text of its lines and their neighbours by number, or undefined. */
function readContext({ requests, deadline }: ContextJob): (Map<number, string> | undefined)[] {
  return requests.map((request) => {
    let descriptor: number | undefined;
    try {
      descriptor = openForReading(request.file);
      const { ctimeMs } = fstatSync(descriptor);
      // A time in the future comes from another machine's clock, and says nothing.
      if (ctimeMs > request.searchedAt + 1 && ctimeMs <= Date.now() + 1) return undefined;
      return readLines(descriptor, request, deadline);
    } catch {
      return undefined;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  });
}

function readLines(
  descriptor: number,
  { encoding, lines, radius }: ContextRequest,
  deadline: number,
): Map<number, string> | undefined {
  const texts = new Map<number, string>();
  let next = 0;
  let timedOut = false;
  readThroughWindow(openText(descriptor, encoding), ({ end, firstLine }) => {
    for (let line = firstLine, start = TEXT_START; start < end; line++) {
      while (line > (lines[next] ?? Number.POSITIVE_INFINITY) + radius) next++;
      const match = lines[next];
      if (match === undefined) return false;
      const lineEnd = kernel.indexOf(start, end, LINE_FEED);
      if (line >= match - radius) texts.set(line, lineText(start, lineEnd));
      start = lineEnd + 1;
    }
    timedOut = Date.now() > deadline;
    return !timedOut;
  });
  return timedOut ? undefined : texts;
}

function lineText(start: number, end: number): string {
  const line = window.bytes.subarray(start, textEnd(window.bytes, start, end));
  return (line.length > MAX_EXCERPT_BYTES ? excerpt(line, 0) : line).toString();
}

export interface SpanJob {
  pattern: TextPattern;
  lines: string[];
  deadline: number;
}

/** Where the pattern matches in each line, as offsets into its string. */
function spansOfMatches({ pattern, lines }: SpanJob): [start: number, end: number][][] {
  const regex = compilePattern(pattern);
  return lines.map((line) => {
    const bytes = Buffer.from(line);
    return regex.findAll(line).map(({ start, value }) => {
      const at = bytes.toString('utf8', 0, start).length;
      return [at, at + value.length];
    });
  });
}
