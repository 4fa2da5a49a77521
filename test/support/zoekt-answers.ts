/** What a stand-in for Zoekt's web server answers. */

const COMMIT = 'ab'.repeat(20);
/** The path of its one file, where the remote is named `good`. */
export const HIT = 'good:example.com/shop/api@abababab/lib/a.ts';
const TEXT = Buffer.from('a needle\nonly hay\n').toString('base64');
const REPOSITORY = { Name: 'example.com/shop/api', Branches: [{ Version: COMMIT }] };
export const LISTING = {
  List: {
    Crashes: 0,
    Repos: [
      {
        Repository: REPOSITORY,
        IndexMetadata: { IndexTime: '2026-01-02T03:04:05Z' },
        Stats: { Documents: 1 },
      },
    ],
  },
};

export interface Asked {
  Q: string;
  Opts: { TotalMaxMatchCount: number };
}

/** It has one file, which it offers to every search but those for ignore files and unindexed ones. */
export function answerTo({ Q }: Asked, file: object = {}, stats: object = {}): string {
  const chunk = { Content: TEXT, ContentStart: { LineNumber: 1 }, FileName: false };
  const match = {
    Repository: REPOSITORY.Name,
    FileName: 'lib/a.ts',
    Version: COMMIT,
    ChunkMatches: [chunk],
  };
  const Files = /ignore|exceeds/.test(Q) ? null : [{ ...match, Content: TEXT, ...file }];
  const counts = { FileCount: 0, MatchCount: 0, FilesSkipped: 0, ShardsSkipped: 0, Crashes: 0 };
  return JSON.stringify({ Result: { Files, ...counts, ...(Files && stats) } });
}
