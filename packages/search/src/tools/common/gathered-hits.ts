/** Asks each project of a call in turn, for `find` and mode `symbol`. */
import { aboutProject, type Project, plural, type Target, type Warning } from '@repohub/core';
import type { Gathered } from '../../code/navigation/mentions.ts';
import type { SymbolHit } from '../../code/navigation/symbol-query.ts';
import { ROLES, roleOfPath } from '../../code/ranking/roles.ts';
import { DEFINITION_WEIGHTS } from '../../code/ranking/weights.ts';
import { nameFiles, type SearchRoot, unavailableWarnings } from './roots.ts';

export type Owned<Hit> = Hit & { project: Project };

export interface AllHits<Hit> {
  hits: Owned<Hit>[];
  /** Each warning names something that may hold further hits. Reaching the limit gives none. */
  warnings: Warning[];
}

export async function gatherHits<Hit>(
  target: Target,
  roots: SearchRoot[],
  enough: number,
  ask: (root: SearchRoot, enough: number) => Promise<Gathered<Hit>>,
): Promise<AllHits<Hit>> {
  let hits: Owned<Hit>[] = [];
  const warnings = unavailableWarnings(target);
  for (const root of roots) {
    if (hits.length >= enough) break;
    const { project } = root;
    const found = await ask(root, enough - hits.length);
    hits = hits.concat(found.hits.map((hit) => ({ ...hit, project })));
    const gaps = hits.length >= enough ? { ...found, filesLeft: 0, isWhole: true } : found;
    warnings.push(...gapWarnings(target, project, gaps));
  }
  return { hits, warnings };
}

export function gapWarnings(
  target: Target,
  project: Project,
  { filesLeft, unparsed, isWhole }: Omit<Gathered<never>, 'hits'>,
): Warning[] {
  const warnings: Warning[] = [];
  if (unparsed.length > 0) {
    const files = nameFiles(target, project, { count: unparsed.length, examples: unparsed });
    warnings.push({
      code: 'not_parsed',
      message: `Too large, minified or unreadable, so not parsed: ${files}.`,
    });
  }
  if (filesLeft > 0) {
    const message = `${project.alias} has ${plural(filesLeft, 'more file')} with the name, not parsed yet. Repeat the call, which goes on from there, or narrow it to a folder.`;
    warnings.push({ code: 'files_not_parsed', message });
  }
  if (!isWhole) {
    const message = `Not all of ${project.alias} was searched: time ran out, or a folder is unreadable.`;
    warnings.push({ code: 'search_incomplete', message });
  }
  return aboutProject(project, warnings);
}

/** Bodies before declarations, working code before tests, types before their namesakes. */
export function likeliestFirst<Hit extends Owned<SymbolHit>>(hits: Hit[]): Hit[] {
  const keyed = hits.map((hit) => ({ hit, role: ROLES.indexOf(roleOfPath(hit.path)) }));
  keyed.sort(({ hit: left, role: leftRole }, { hit: right, role: rightRole }) => {
    const byMerit =
      leftRole - rightRole ||
      Number(left.chunk.isDeclaration) - Number(right.chunk.isDeclaration) ||
      DEFINITION_WEIGHTS[right.chunk.kind] - DEFINITION_WEIGHTS[left.chunk.kind];
    if (byMerit !== 0) return byMerit;
    if (left.path !== right.path) return left.path < right.path ? -1 : 1;
    return left.chunk.line - right.chunk.line;
  });
  return keyed.map(({ hit }) => hit);
}
