import { expect, it } from 'vitest';
import { PathMap } from './path-map.ts';

it("translates a file that is given as find's symbol or as a chunk_ref, and leaves names alone", () => {
  const map = new PathMap([{ from: '/workspaces', to: '/srv/code' }]);
  const translate = (given: Record<string, unknown>) =>
    map.translate(given, { name: 'agent' } as never);
  expect(translate({ symbol: '/workspaces/a.ts', chunk_ref: '/workspaces/a.ts#add' })).toEqual({
    symbol: '/srv/code/a.ts',
    chunk_ref: '/srv/code/a.ts#add',
  });
  expect(translate({ symbol: 'workspaces' })).toEqual({ symbol: 'workspaces' });
});
