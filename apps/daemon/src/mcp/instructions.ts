import type { Connection } from './connection.ts';

/** Some clients show a model this text and no tool schemas, so it has to say when to use each. */
export function instructionsFor({ surface, principal, resultMode }: Connection): string {
  return [
    "repohub serves this developer's repositories. Its answers are current, or say that they are not.",
    ...surface.guide(principal),
    'Pass project: your working directory as an absolute path (right in a worktree too), or an ' +
      'alias. group searches several projects; "all" is every one.',
    `An error is JSON whose message says what to do next. Result mode: ${resultMode}.`,
  ].join('\n');
}
