/** Turns a ranking into results, and says what it did not see. */
import { aboutProject, plural, type Target, type Warning } from '@repohub/core';
import type { RankedHit, RankGaps, Ranking, RankMode } from '../../code/index/rank-code.ts';
import { factsOf, type RankedResult } from './code-replies.ts';
import { chunkIdOf, locate, nameFiles, unavailableWarnings } from './roots.ts';

/** So few are edits, and no sign of an index that is still being built. */
const FEW_FILES = 100;

export function resultOf(target: Target, { project, path, chunk, score }: RankedHit): RankedResult {
  return {
    chunk_id: chunkIdOf(target, project, path, chunk),
    ...locate(target, project, path),
    ...factsOf(chunk),
    score: Number(score.toFixed(3)),
  };
}

export function rankingWarnings(
  target: Target,
  ranking: Ranking,
  asked: RankMode | 'auto',
): Warning[] {
  const lags = ranking.gaps.flatMap((gaps) => {
    const lag = lagWarning(target, gaps);
    return lag ? aboutProject(gaps.project, [lag]) : [];
  });
  // The operator switched embeddings off, so only a caller who asks for them by name is told.
  const isAsWanted = asked === 'lexical' || (asked === 'auto' && ranking.model.state === 'off');
  const vectors = isAsWanted ? undefined : vectorWarning(ranking);
  return [...unavailableWarnings(target), ...lags, ...(vectors ? [vectors] : [])];
}

function lagWarning(target: Target, gaps: RankGaps): Warning | undefined {
  const { project } = gaps;
  const code = 'index_lagging';
  const remedy = 'find and workspace_search see everything meanwhile.';
  if (!gaps.isListed)
    return {
      code,
      message: `${project.alias} is still being listed, and was not ranked. ${remedy}`,
    };
  if (gaps.lagging.count === 0) return undefined;
  if (gaps.isCutShort && !gaps.problem)
    return {
      code,
      message: `Not ranked: ${plural(gaps.lagging.count, 'file')} of ${project.alias}. ${remedy}`,
    };
  if (gaps.isChosen && !gaps.problem) {
    const unread =
      gaps.unreadCount > FEW_FILES ? ` It has yet to read ${gaps.unreadCount} files.` : '';
    return {
      code,
      message: `Not ranked: ${plural(gaps.lagging.count, 'file')} of ${project.alias}. The text index chose the likeliest for this query.${unread} filter_path narrows the choice.`,
    };
  }
  const cause = gaps.problem
    ? `Not ranked, because indexing failed (${gaps.problem})`
    : 'Not ranked yet';
  return { code, message: `${cause}: ${nameFiles(target, project, gaps.lagging)}. ${remedy}` };
}

function vectorWarning({
  mode,
  model,
  filesWithoutVectors,
  questionProblem,
}: Ranking): Warning | undefined {
  const lacking = `${plural(filesWithoutVectors, 'file')} without vectors yet`;
  if (mode !== 'lexical') {
    return filesWithoutVectors > 0
      ? { code: 'vectors_lagging', message: `Ranked by words and vectors, with ${lacking}.` }
      : undefined;
  }
  const causes = {
    off: 'embeddings are off',
    loading: 'the embedding model is still loading',
    error: 'the embedding model is unavailable (see status)',
    ready: questionProblem ? `the embeddings service failed: ${questionProblem}` : lacking,
  };
  return { code: 'no_vectors', message: `Lexical ranking only: ${causes[model.state]}.` };
}
