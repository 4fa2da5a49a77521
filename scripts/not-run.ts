/** The exit status by which `.ci/run` knows a lane that could not run from one that failed. */
const NOT_RUN_STATUS = 77;

export function reportNotRun(what: string, needs: string): void {
  console.error(`NOT RUN: ${what}. That needs ${needs}.`);
  process.exitCode = NOT_RUN_STATUS;
}
