import type { Class, Hir, Repetition } from 'rregex';
import {
  allOf,
  anyOf,
  foldText,
  literal,
  NOTHING_REQUIRED,
  type Requirement,
} from './requirement.ts';

const MAX_CLASS_MEMBERS = 4;
const MAX_SPELLINGS = 16;
const MAX_UNROLLED_REPEATS = 8;
const ASCII_WORD = /^\w{1,200}$/;

export interface PatternFacts {
  requirement: Requirement;
  /** It is one ASCII word between word boundaries. */
  isWholeWord: boolean;
  hasLineBreak: boolean;
  hasNul: boolean;
  hasCarriageReturn: boolean;
  hasLineEndAnchor: boolean;
}

/**
 * One step of a pattern read left to right: every text that it can match, where those are few,
 * or else what it requires.
 */
type Step = { spellings: string[] } | { requirement: Requirement };

const UNKNOWN: Step = { requirement: NOTHING_REQUIRED };

/** Finds what any match must contain, from the regex engine's own parse of the pattern. */
export function analyse(tree: Hir): PatternFacts {
  const analyser = new Analyser();
  const whole = joinSteps(analyser.stepsOf(tree));
  const isWord =
    'spellings' in whole &&
    whole.spellings.length === 1 &&
    ASCII_WORD.test(whole.spellings[0] ?? '');
  return {
    ...analyser.facts,
    requirement: requirementOf(whole),
    isWholeWord: isWord && isBetweenBoundaries(tree),
  };
}

function isBetweenBoundaries({ kind }: Hir): boolean {
  if (kind['@variant'] !== 'Concat') return false;
  const looks = kind['@values'][0].map((part) =>
    part.kind['@variant'] === 'Look' ? part.kind['@values'][0]['@variant'] : '',
  );
  return (
    /^Word(?:Start(?:Half)?)?Unicode$/.test(looks[0] ?? '') &&
    /^Word(?:End(?:Half)?)?Unicode$/.test(looks.at(-1) ?? '')
  );
}

class Analyser {
  readonly facts = {
    hasLineBreak: false,
    hasNul: false,
    hasCarriageReturn: false,
    hasLineEndAnchor: false,
  };

  stepsOf({ kind }: Hir): Step[] {
    switch (kind['@variant']) {
      case 'Empty':
        return [];
      case 'Look':
        this.facts.hasLineEndAnchor ||= kind['@values'][0]['@variant'] === 'EndLF';
        return [];
      case 'Literal':
        return this.literalSteps(Buffer.from(kind['@values'][0]['@values'][0]).toString());
      case 'Class':
        return [classStep(kind['@values'][0])];
      case 'Capture':
        return this.stepsOf(kind['@values'][0].sub);
      case 'Concat':
        return kind['@values'][0].flatMap((part) => this.stepsOf(part));
      case 'Repetition':
        return this.repetitionSteps(kind['@values'][0]);
      case 'Alternation':
        return [eitherOf(kind['@values'][0].map((branch) => joinSteps(this.stepsOf(branch))))];
    }
  }

  /** Index blocks end at line breaks, so no required text may span one. */
  private literalSteps(text: string): Step[] {
    this.facts.hasLineBreak ||= text.includes('\n');
    this.facts.hasNul ||= text.includes('\0');
    this.facts.hasCarriageReturn ||= text.includes('\r');
    const lines = foldText(text).split('\n');
    return lines.flatMap((line) => [UNKNOWN, { spellings: [line] }]).slice(1);
  }

  private repetitionSteps({ min, max, sub }: Repetition): Step[] {
    const once = joinSteps(this.stepsOf(sub));
    if (min === 0) return [max === 1 ? eitherOf([once, { spellings: [''] }]) : UNKNOWN];
    if (!('spellings' in once)) return [once];
    const copies = Math.min(min, MAX_UNROLLED_REPEATS);
    const steps = new Array<Step>(copies).fill(once);
    // The first copies join the text before them, and the last copy joins the text after it.
    return max === copies ? steps : [...steps, UNKNOWN, once];
  }
}

function classStep(characterClass: Class): Step {
  const members = new Set<string>();
  for (const { start, end } of characterClass['@values'][0].ranges) {
    for (let code = codePointOf(start); code <= codePointOf(end); code++) {
      members.add(foldText(String.fromCodePoint(code)));
      if (members.size > MAX_CLASS_MEMBERS) return UNKNOWN;
    }
  }
  return members.size === 0 || members.has('\n') ? UNKNOWN : { spellings: [...members] };
}

function codePointOf(bound: string | number): number {
  return typeof bound === 'number' ? bound : (bound.codePointAt(0) ?? 0);
}

function eitherOf(branches: Step[]): Step {
  if (branches.every((branch) => 'spellings' in branch)) {
    const spellings = new Set(branches.flatMap((branch) => branch.spellings));
    if (spellings.size <= MAX_SPELLINGS) return { spellings: [...spellings] };
  }
  return { requirement: anyOf(branches.map(requirementOf)) };
}

/** Spells out neighbouring steps together, since a longer literal rules out more text. */
function joinSteps(steps: Step[]): Step {
  const required: Requirement[] = [];
  let pending = [''];
  for (const step of steps) {
    if ('spellings' in step && pending.length * step.spellings.length <= MAX_SPELLINGS) {
      pending = pending.flatMap((start) => step.spellings.map((end) => start + end));
      continue;
    }
    required.push(requirementOf({ spellings: pending }));
    if ('requirement' in step) required.push(step.requirement);
    pending = 'spellings' in step ? step.spellings : [''];
  }
  if (required.length === 0) return { spellings: pending };
  return { requirement: allOf([...required, requirementOf({ spellings: pending })]) };
}

function requirementOf(step: Step): Requirement {
  return 'requirement' in step ? step.requirement : anyOf(step.spellings.map(literal));
}
