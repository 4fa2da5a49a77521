/** What every drafted `test` entry promises, whatever its runner. */

import { beforeAll, expect, it } from 'vitest';
import type { RunReply } from '../../../packages/runner/src/index.ts';
import { writeFiles } from '../../support/sandbox.ts';
import type { DraftedProject } from './drafted-project.ts';

type Counts = [passed: number, failed: number, skipped: number];

/** The project needs a test that fails, and one that passes in a file or folder of its own. */
export interface Expected {
  counts: Counts;
  /** Every file that has tests, from the project's top. */
  files: string[];
  /** Part of the failing test's name, part of its message, and its `path:line`. */
  failure: { name: string; message: string; location: string };
  /** It matches one test, which passes. */
  filter: string;
  /** Files and folders, each with the counts that it gives. */
  targets: Record<string, Counts>;
  /** More filters, each with the counts that it gives. */
  filters?: Record<string, Counts>;
  /** What the runner cannot be kept from writing, and `catalog init` therefore names. */
  leftovers?: string[];
  /** A file that does not compile, and what the reply must then show. */
  broken?: { file: string; text: string; shows: string };
}

/** A failed expectation then shows what the runner printed. */
export function expectCounts(reply: RunReply, counts: Counts): void {
  const { passed, failed, skipped } = reply.tests ?? {};
  expect([passed, failed, skipped], JSON.stringify(reply, null, 1)).toEqual(counts);
}

/** Declares the tests. Call it inside a `describe`. */
export function checkRunner(makeProject: () => Promise<DraftedProject>, expected: Expected): void {
  let project: DraftedProject;
  beforeAll(async () => {
    project = await makeProject();
  });

  it("runs the suite, and gives each test's file and where one failed", async () => {
    const reply = await project.run();
    expectCounts(reply, expected.counts);
    expect([reply.state, reply.warnings]).toEqual(['failed', []]);
    const { name, message, location } = expected.failure;
    expect(reply.tests?.failures).toContainEqual(
      expect.objectContaining({
        name: expect.stringContaining(name),
        message: expect.stringContaining(message),
        location,
      }),
    );
    expect(JSON.stringify(reply)).not.toContain('\\u001b');
    const files = new Set((await project.testsOf(reply)).map(({ file }) => file));
    expect([...files].sort()).toEqual(expected.files.toSorted());
    expect(await project.standingOf()).toBe('failed');
  });

  it.each(Object.entries(expected.targets))('runs only %s', async (target, counts) => {
    expectCounts(await project.run({ target }), counts);
  });

  it.each(Object.entries(expected.filters ?? {}))(
    'runs only what %s names',
    async (filter, counts) => {
      expectCounts(await project.run({ filter }), counts);
    },
  );

  it('says that no test ran where a filter matches none', async () => {
    const reply = await project.run({ filter: 'no such test' });
    expectCounts(reply, [0, 0, 0]);
    expect(reply.warnings.map(({ code }) => code)).toEqual(['no_tests_ran']);
  });

  it('runs one test by its name, leaves nothing behind, and is proof until a file is added', async () => {
    const selection = { filter: expected.filter };
    const reply = await project.run(selection);
    expectCounts(reply, [1, 0, 0]);
    expect(reply.state).toBe('completed');
    const { leftovers = [] } = expected;
    expect(project.leftovers()).toEqual(leftovers.map((path) => `?? ${path}`));
    for (const path of leftovers) expect(project.initOutput).toContain(path);
    expect(await project.standingOf(selection)).toBe('passed');
    writeFiles(project.root, { 'new/build/notes.txt': '' });
    expect(await project.standingOf(selection)).toBe('outdated');
  });

  const { broken } = expected;
  if (!broken) return;
  it('shows where the code does not compile', async () => {
    writeFiles(project.root, { [broken.file]: broken.text });
    const reply = await project.run();
    expect(reply.state).toBe('failed');
    expect(JSON.stringify(reply)).toContain(broken.shows);
  });
}
