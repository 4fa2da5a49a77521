/** The threads that read files for a search, and compile its regex where a deadline can stop that. */
import { HubError, messageOf } from '@repohub/core';
import { compilePattern, invalidRegexMessage } from '@repohub/core/regex';
import { handOver, serveJobs } from '@repohub/core/threads';
import type { RRegex } from 'rregex';
import { analyse } from '../pattern/analyse.ts';
import { chooseNeedles, NOTHING_REQUIRED } from '../pattern/requirement.ts';
import type { Pattern, Strategy } from '../pattern/strategy.ts';
import { type MatchBatch, viewsOf } from './match-batch.ts';
import { readContext } from './read-context.ts';
import { checkPattern } from './ripgrep.ts';
import { runJob } from './run-job.ts';
import type { ScanJob } from './scan-job.ts';

const BEYOND_OWN_ENGINE = /can match invalid UTF-8|exceeds size limit/;

const jobs = {
  strategyForRegex,
  readContext,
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
    regex = compilePattern(pattern);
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
  return {
    pattern,
    requirement: facts.requirement,
    needles: pattern.multiline ? [] : chooseNeedles(facts.requirement),
    needlesIgnoreCase: true,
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
    needlesIgnoreCase: false,
    needleDecides: false,
    needsRipgrep: true,
    missesCrlfLineEnds: false,
  };
}
