import { HubError } from '@repohub/core';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  assertReadsOrRefuses,
  damagedText,
  damagedValue,
  jumbleOf,
} from '../../../../test/support/fuzzing.ts';
import { formatCursor, parseCursor } from '../reading/pages.ts';
import { parseCheck } from '../rules/check-refs.ts';
import { readEvents } from './read-events.ts';

const planID = 'plan_0123456789abcdef';
const worktree = { id: 'w', repositoryId: 'r' };
const check = { ref: 'unit?filter=a', declaration: 'sha256:0' };
const task = { title: 'Add', description: '', dependsOn: [], verification: [], checks: [check] };
const completion = { results: [], passes: [{ ...check, runID: 'run', wasOutdated: false }] };
const EVENTS = [
  { type: 'plan.created', objective: 'Ship', constraints: [], worktree, owner: null, tasks: [] },
  { type: 'tasks.added', tasks: [{ id: 'T-001', ...task }], started: 'T-001' },
  { type: 'tasks.added', tasks: [{ id: 'T-002', ...task, dependsOn: ['T-001'] }] },
  { type: 'task.updated', taskID: 'T-002', fields: { checks: [] }, paused: 'T-001' },
  { type: 'task.completed', taskID: 'T-001', completion },
  { type: 'plan.transferred', worktree, owner: 'other', reason: 'Go on' },
].map((event, index) => ({
  schemaVersion: 1,
  planID,
  revision: index + 1,
  at: '2026-01-31T09:00:00Z',
  ...event,
}));

it('replays a damaged ledger into a whole plan, or refuses it with a code', async () => {
  const linesOf = (events) => [events].flat().map((event) => JSON.stringify(event) ?? '');
  const ledgers = fc.oneof(
    damagedValue(EVENTS).map(linesOf),
    damagedText(linesOf(EVENTS).join('\n')).map((text) => text.split('\n')),
  );
  const read = (lines) => {
    const { plan, events } = readEvents(lines, 'events.jsonl');
    const ids = plan.tasks.map(({ id }) => id);
    expect(plan.revision).toBe(events.length);
    expect(ids).toEqual(expect.arrayContaining(plan.tasks.flatMap((each) => each.dependsOn)));
  };
  await assertReadsOrRefuses(ledgers, read, HubError);
});

it("reads any check's name and arguments, or refuses them with a code", async () => {
  const refs = jumbleOf(['unit?', 'a=', 'configuration=', '&', '=', '%2', '%26', 'b']);
  await assertReadsOrRefuses(refs, parseCheck, HubError);
});

it('refuses every cursor but the one that it gave', async () => {
  const place = { subject: planID, view: 'history', position: 20, taskID: 'T-001' };
  const read = (cursor) => expect(parseCursor(cursor, 'owner', ['history'])).toEqual(place);
  await assertReadsOrRefuses(damagedText(formatCursor(place, 'owner')), read, HubError);
});
