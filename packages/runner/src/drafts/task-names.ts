/** What the name of a script or a target says about it. */

/** What never ends, or what changes the machine or the world rather than checks the code. */
const NOT_A_CHECK =
  /^(?:server|run|prepare|help)(?:$|[:_.-])|(?:^|[:_.-])(?:start|dev|serve|preview|watch|publish|deploy|release|(?:un)?install|\w*clean)(?:$|[:_.-])/i;

/** For each main name, the names that projects give that task, the likeliest first. */
const USUAL_NAMES = {
  test: ['test', 'tests', 'test:unit', 'test-unit', 'unit', 'unittest', 'test:run', 'test:ci'],
  lint: ['lint', 'lint:check', 'check:lint', 'test:lint', 'eslint'],
  typecheck: [
    'typecheck',
    'type-check',
    'check-types',
    'check:types',
    'test:types',
    'types',
    'tsc',
  ],
  build: ['build', 'compile'],
  'format.check': [
    'format:check',
    'format-check',
    'check:format',
    'check-format',
    'fmt:check',
    'fmt-check',
    'prettier:check',
  ],
};

export function isNamedLikeCheck(task: string): boolean {
  return !NOT_A_CHECK.test(task);
}

/** The main name of each task that stands for one. `more` has names that only this ecosystem uses so. */
export function mainNamesOf(
  tasks: string[],
  more: Record<string, string[]> = {},
): Map<string, string> {
  const mainNames = new Map<string, string>();
  for (const [main, usual] of Object.entries(USUAL_NAMES)) {
    const task = [...usual, ...(more[main] ?? [])].find((name) => tasks.includes(name));
    if (task) mainNames.set(task, main);
  }
  return mainNames;
}
