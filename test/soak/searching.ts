/** Searches, each checked against ripgrep or against what the client itself has written. */
import assert from 'node:assert/strict';
import path from 'node:path';
import pLimit from 'p-limit';
import type {
  ChunkReply,
  FoundSymbol,
  RankedReply,
  Results,
} from '../../packages/search/src/tools/common/code-replies.ts';
import type { SearchReply } from '../../packages/search/src/tools/workspace-search/reply.ts';
import { places, type Query, ripgrepLinesLater } from '../support/ripgrep-oracle.ts';
import { BRANCH_MARK } from './repository.ts';
import { Admitted, type Seat } from './seat.ts';

const ALL_AT_ONCE = { item_limit: 500, byte_limit: 1_048_576 };
/** Above this, most comparisons are of one folder, or ripgrep would take the whole machine. */
const LARGE_TREE_FILES = 5000;

const oracle = pLimit(1);

async function searchWhole(seat: Seat, query: object): Promise<SearchReply> {
  let page = await seat.call<SearchReply>('workspace_search', { ...ALL_AT_ONCE, ...query });
  if (page.status !== 'ok') throw new Admitted(page.warnings[0]?.code);
  const { items } = page;
  while (page.next_cursor) {
    page = await seat.call<SearchReply>('workspace_search', { cursor: page.next_cursor });
    items.push(...page.items);
  }
  return { ...page, items };
}

function queryFor({ desk: { repository }, dice }: Seat): Query {
  let file = dice.pick(repository.sourceFiles);
  while (!repository.hasRestedSince(file, 1)) file = dice.pick(repository.sourceFiles);
  const word = dice.pick(repository.read(file).match(/[A-Za-z_]\w{6,40}/g) ?? ['return']);
  const isLarge = repository.sourceFiles.length > LARGE_TREE_FILES;
  const narrowing = { root: dice.oneIn(isLarge ? 1 : 5) ? path.dirname(file) : undefined };
  return dice.pick<Query>([
    { pattern: word, case_sensitive: true, ...narrowing },
    { pattern: word.toUpperCase(), ...narrowing },
    { pattern: `\\b${word}\\s*\\(`, mode: 'regex', ...narrowing },
    { pattern: `${word.slice(0, 4)}\\w*${word.slice(-3)}`, mode: 'regex', ...narrowing },
    { pattern: word, include: [`*${path.extname(file)}`], ...narrowing },
    dice.oneIn(isLarge ? 10 : 1) ? { pattern: word } : { pattern: word, ...narrowing },
  ]);
}

/** Others keep editing meanwhile, so files written since the search began are not compared. */
export async function searchBesideRipgrep(seat: Seat): Promise<void> {
  const { repository } = seat.desk;
  const query = queryFor(seat);
  await oracle(async () => {
    const start = performance.now();
    const ours = places(await searchWhole(seat, query)).sort();
    const theirs = await ripgrepLinesLater(repository.root, query);
    const hasRested = (place: string): boolean =>
      repository.hasRestedSince(place.replace(/:\d+$/, ''), start);
    assert.deepEqual(ours.filter(hasRested), theirs.filter(hasRested), JSON.stringify(query));
  });
}

export async function editAndSearch(seat: Seat): Promise<void> {
  const { desk } = seat;
  desk.moveMark();
  const { items } = await searchWhole(seat, { pattern: desk.markPrefix });
  assert.deepEqual(
    items.map(({ path, line, text }) => [path, line, text]),
    [[desk.markedFile, desk.markedLine, desk.markLine]],
  );
}

export async function switchAndSearch(seat: Seat): Promise<void> {
  const { repository } = seat.desk;
  await repository.switching(async () => {
    const files = await repository.switchBranch();
    const { items } = await searchWhole(seat, { pattern: BRANCH_MARK });
    assert.deepEqual(
      items.map(({ path, text }) => `${path} ${text}`).sort(),
      files.map((file) => `${file} // ${BRANCH_MARK}${repository.branch}`).sort(),
    );
  });
}

function whole<Reply extends Results<unknown>>(reply: Reply): Reply {
  const warning = reply.warnings?.find(({ code }) => code !== 'no_vectors');
  if (warning) throw new Admitted(warning.code);
  return reply;
}

export async function editAndFind(seat: Seat): Promise<void> {
  const { desk } = seat;
  const find = async (symbol: string): Promise<FoundSymbol[]> =>
    whole(await seat.call<Results<FoundSymbol>>('find', { symbol })).results;
  const previous = desk.functionName();
  desk.editModule();

  const [found, ...others] = await find(desk.functionName());
  assert.deepEqual([found?.path, found?.line, others], [desk.module, 1, []]);
  const chunk = await seat.call<ChunkReply>('get_chunk', { chunk_id: found?.chunk_id });
  assert.equal(chunk.content.trim(), desk.repository.read(desk.module).trim());
  const leftovers = (await find(previous)).filter(({ signature }) => signature.includes(previous));
  assert.deepEqual(leftovers, []);
}

/** A large tree's ranking is left idle, since building it would outlast the run. */
export async function editAndRank(seat: Seat): Promise<void> {
  const { desk } = seat;
  if (desk.repository.sourceFiles.length > LARGE_TREE_FILES) return editAndFind(seat);
  desk.editModule();
  const { results } = whole(await seat.call<RankedReply>('search', { query: desk.functionName() }));
  assert.equal(results[0]?.path, desk.module);
  assert.ok(results[0].signature.includes(desk.functionName()), results[0].signature);
}
