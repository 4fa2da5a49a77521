/** A program written against a release keeps working in every later one. */
import { beforeAll, expect, it } from 'vitest';
import { toolDefinitions } from '../../scripts/tool-definitions.ts';
import { Sandbox } from '../support/sandbox.ts';
import { brokenPromises } from './support/compare.ts';
import { presentInterface, releasedInterface } from './support/snapshot.ts';

const sandbox = new Sandbox();
let present;
beforeAll(async () => {
  present = await presentInterface(sandbox.folder());
});

it('has removed and narrowed nothing that was released', () => {
  expect(brokenPromises(releasedInterface(), present)).toEqual([]);
});

it('has seen a result of every tool', async () => {
  const topics = (await toolDefinitions()).map(({ name }) => `result of ${name}`);
  expect(Object.keys(present.facts)).toEqual(expect.arrayContaining(topics));
});
