/** The marks of the test results that runners print. The helper process needs them too, so this imports nothing. */

export const GO_EVENT = /^\{"(?:Time|Action|ImportPath)":/m;
export const CARGO_LINE = /^(?:running \d+ tests?\r?$|test result: |test \S+ \.\.\. )/m;
export const TAP_LINE = /^(?:TAP version \d+|1\.\.\d+|(?:not )?ok \d+)(?: |\r?$)/m;

/** How much of each end of a text is looked at for them. */
export const SAMPLE_BYTES = 64 * 1024;

/** For all the reports of one run. */
export const MAX_REPORT_BYTES = 256 * 1024 * 1024;

export function printsTests(sample: string): boolean {
  return [GO_EVENT, CARGO_LINE, TAP_LINE].some((mark) => mark.test(sample));
}

export interface GoEvent {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
  /** These two tie a package's failure to the output of its build. */
  ImportPath?: string;
  FailedBuild?: string;
}

/** Lines that only `go test -v` prints. */
export const GO_PROGRESS = /^\s*(?:=== (?:RUN|PAUSE|CONT|NAME) |--- (?:PASS|SKIP): |PASS\n)/;

/** Undefined for a line that is no event. */
export function goEventIn(line: string): GoEvent | undefined {
  if (!GO_EVENT.test(line)) return undefined;
  try {
    const event = JSON.parse(line);
    const { Action, Package, Test, Output } = event;
    const texts = [Action, Package ?? '', Test ?? '', Output ?? ''];
    return texts.every((text) => typeof text === 'string') ? event : undefined;
  } catch {
    return undefined;
  }
}
