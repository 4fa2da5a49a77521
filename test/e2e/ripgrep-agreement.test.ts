// @module-tag stress

import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { runs } from '../support/fuzzing.ts';
import { waitUntilIndexed } from '../support/hub-process.ts';
import { edits, queries, trees } from '../support/random-trees.ts';
import { places, ripgrepLines, searchAll } from '../support/ripgrep-oracle.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';
import { HAS_WATCHMAN, Watchman, waitUntilWatched } from '../support/watchman.ts';

const { seed, numRuns } = runs(12);
const timeout = numRuns * 10_000;

const sandbox = new Sandbox();
const watchman = new Watchman(sandbox.newPath('watchman'));
Object.assign(sandbox.env, watchman.env);
beforeAll(() => HAS_WATCHMAN && watchman.start());
afterAll(() => watchman.stop());

function applyEdit(folder, edit) {
  const target = path.join(folder, edit.path);
  try {
    if (edit.kind === 'write') writeFiles(folder, { [edit.path]: edit.content });
    if (edit.kind === 'remove') rmSync(target, { recursive: true, force: true });
    if (edit.kind === 'rename') renameSync(path.join(folder, edit.from), target);
    if (edit.kind === 'link') symlinkSync(path.join(folder, edit.from), target);
    if (edit.kind === 'repository') mkdirSync(path.join(target, '.git'), { recursive: true });
  } catch (error) {
    // A random edit may not fit the tree, as when it renames what is not there.
    if (!error.syscall) throw error;
  }
}

describe.each(['native', 'chokidar', ...(HAS_WATCHMAN ? ['watchman'] : [])])(
  'with the %s watcher',
  (watcher) => {
    let hub;
    let client;
    let matchingAnswers = 0;

    beforeAll(async () => {
      hub = await sandbox.start(['--watcher', watcher]);
      client = await hub.connect();
    });

    async function compare(project, query) {
      let expected;
      try {
        expected = ripgrepLines(project, query, sandbox.env);
      } catch {
        await expect(searchAll(client, { project, ...query })).rejects.toMatchObject({
          code: 'invalid_argument',
        });
        return;
      }
      const reply = await searchAll(client, { project, ...query });
      expect(places(reply).sort(), JSON.stringify(query)).toEqual(expected);
      expect(reply.counts).toMatchObject({ matched: expected.length, relation: 'exact' });
      if (expected.length > 0) matchingAnswers++;
    }

    it("gives ripgrep's lines for random trees, edits and patterns", { timeout }, async () => {
      const step = fc.record({ edits, queries, waitsForIndex: fc.boolean() });
      const property = fc.asyncProperty(
        trees,
        fc.boolean(),
        fc.array(step, { minLength: 2, maxLength: 4 }),
        async (files, isRepository, steps) => {
          const project = sandbox.folder(isRepository ? { '.git/HEAD': '' } : {});
          for (const file of files) applyEdit(project, file);
          await hub.add(project);
          if (watcher === 'watchman') {
            await waitUntilIndexed(client, project);
            await waitUntilWatched(client, project);
          }
          try {
            for (const { edits: changes, queries: asked, waitsForIndex } of steps) {
              if (waitsForIndex) await waitUntilIndexed(client, project);
              for (const change of changes) applyEdit(project, change);
              for (const query of asked) await compare(project, query);
            }
          } finally {
            await hub.post('/admin/project.remove', { project });
          }
        },
      );
      await fc.assert(property, { seed, numRuns, endOnFailure: true });
      expect(matchingAnswers).toBeGreaterThan(numRuns * 2);
    });
  },
);
