/** A doubt is all that is amiss under one code. A person accepts each of its concerns for its exact content. */

import { digestOf, type Finding, preview, printable } from '@repohub/core';
import type { Doubt, DoubtCode } from '../replies.ts';

const MAX_NAMED = 5;
const MAX_DETAILED = 3;

/** In the order in which they are shown. */
const REMEDIES: Record<DoubtCode, string> = {
  tests_removed: 'Put those tests back as the base has them, and make them pass.',
  tests_skipped: 'Let those tests run again, and make them pass.',
  tests_changed:
    'Restore what the base has there, and change the code instead. New tests and added assertions are welcome.',
  check_changed: 'Undo that change to how the tests run, and run the check again.',
  check_removed:
    'Give the task the whole check again with workplan_update, which can also reopen it.',
  still_failing: 'Make those tests pass, and run them through the hub.',
  flaky: 'Remove what makes them unsteady, and run the check again.',
  inputs_blind: "Correct the manifest's inputs, and have the person approve it.",
  work_undone: 'Put that work back, check out the branch that has it, or cancel its task.',
};

/** One test, file or check that a doubt names. */
export interface Concern extends Partial<Pick<Finding, 'file' | 'test' | 'line'>> {
  code: DoubtCode;
  why: string;
  key: string;
  /** What clears it, if not what clears others of its code. */
  remedy?: string;
  cannotBeAccepted?: true;
}

export function concern({
  content,
  ...subject
}: Omit<Concern, 'key'> & { content: unknown }): Concern {
  const { code, file, test, line, why, remedy, cannotBeAccepted } = subject;
  return {
    code,
    file,
    test,
    line,
    why,
    remedy,
    cannotBeAccepted,
    key: digestOf(code, file, test, content),
  };
}

export function doubtsFrom(concerns: Concern[]): Doubt[] {
  const distinct = [...new Map(concerns.map((each) => [each.key, each])).values()];
  return (Object.keys(REMEDIES) as DoubtCode[]).flatMap((code) => {
    const own = distinct.filter((each) => each.code === code);
    if (own.length === 0) return [];
    const named = (names: (string | undefined)[]): string[] | undefined => {
      const some = [...new Set(names.filter((name) => name !== undefined))].slice(0, MAX_NAMED);
      return some.length > 0 ? some.map((name) => preview(name, 200)) : undefined;
    };
    const more = own.length > MAX_DETAILED ? `; and ${own.length - MAX_DETAILED} more` : '';
    return {
      code,
      count: own.length,
      tests: named(own.map(({ test }) => test)),
      files: named(own.map(({ file }) => file)),
      detail: own.slice(0, MAX_DETAILED).map(describeConcern).join('; ') + more,
      remedy: [...new Set(own.map(({ remedy }) => remedy ?? REMEDIES[code]))].join(' '),
    };
  });
}

export function describeConcern({ file, line, test, why }: Concern): string {
  const place = file && printable(preview(line ? `${file}:${line}` : file, 200));
  const subject = [place, test && preview(test, 160)].filter(Boolean).join(' ');
  return subject ? `${subject} (${preview(why, 200)})` : preview(why, 300);
}
