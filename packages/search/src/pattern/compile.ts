import { HubError, messageOf } from '@repohub/core';
import { compilePattern, invalidRegexMessage } from '@repohub/core/regex';
import type { RRegex } from 'rregex';
import { checkPattern } from '../scan/ripgrep.ts';
import { analyse } from './analyse.ts';
import { chooseNeedles } from './needles.ts';
import type { Pattern, Plan } from './plan.ts';
import { NOTHING_REQUIRED } from './requirement.ts';

const BEYOND_OWN_ENGINE = /can match invalid UTF-8|exceeds size limit/;

export interface PlanRequest {
  pattern: Pattern;
  ripgrep: string | undefined;
  deadline: number;
}

export function planRegex(request: PlanRequest): Plan {
  const { pattern } = request;
  let regex: RRegex;
  try {
    regex = compilePattern(pattern);
  } catch (error) {
    return planForRipgrep(request, messageOf(error));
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
function planForRipgrep({ pattern, ripgrep, deadline }: PlanRequest, ownComplaint: string): Plan {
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
