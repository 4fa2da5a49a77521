import type { Database } from './open-database.ts';

/** For a cache of rows. The result says whether another connection, such as a merge's, has committed since it was last asked. */
export function watchOutsideWrites({ $client: client }: Database): () => boolean {
  const version = client.prepare('pragma data_version').pluck();
  let known = version.get();
  return () => {
    const before = known;
    known = version.get();
    return known !== before;
  };
}
