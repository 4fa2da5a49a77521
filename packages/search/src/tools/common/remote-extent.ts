import type { RemoteExtent } from '../../remotes/remote-thread.ts';

export function describeExtent({ repositories, oldest_indexed_at }: RemoteExtent): string {
  const since = oldest_indexed_at ? `, indexed ${oldest_indexed_at.slice(0, 16)}Z or later` : '';
  return `${repositories} ${repositories === 1 ? 'repository' : 'repositories'}${since}`;
}
