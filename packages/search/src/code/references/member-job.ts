/** Finds where a type's member is declared, if that has no symbol under the type: it is inherited, or a plain field. */
import { preview } from '@repohub/core';
import type { SymbolHit } from '../navigation/symbol-query.ts';
import type { CodeFiles } from '../parsing/code-file.ts';
import { type Chunk, chunkOf, MAX_SIGNATURE_LENGTH } from '../symbols/outline.ts';
import { analysisOf } from './analysis.ts';
import { type Place, Referent } from './referent.ts';
import { NOWHERE } from './scopes.ts';
import type { SourcesJob } from './sources.ts';

export interface MemberQuestion {
  name: string;
  owners: Place[];
}

export async function membersOf(
  files: CodeFiles,
  job: SourcesJob & MemberQuestion,
): Promise<SymbolHit[]> {
  const { name, owners } = job;
  const analysis = await analysisOf(
    files,
    job,
    owners.map(({ path }) => path),
  );
  const { declarations } = new Referent({ name, owners, definitions: [] }, analysis, false);
  const hits: SymbolHit[] = [];
  for (const { path, at, kind } of new Set(declarations)) {
    const file = at === NOWHERE ? undefined : analysis.sources.fileAt(path);
    if (!file) continue;
    const line = file.source.lineAt(at);
    const { symbols } = await files.outlineOf(file);
    const own = symbols.find(({ nameAt }) => nameAt === at);
    const holder =
      own ?? symbols.findLast(({ startLine, endLine }) => startLine <= line && line <= endLine);
    if (!holder) continue;
    // A member with no symbol goes by the id of the symbol around it.
    const member: Partial<Chunk> = {
      name,
      kind: kind === 'function' ? 'Method' : 'Field',
      signature: preview(file.source.lines(line), MAX_SIGNATURE_LENGTH),
      line,
      startLine: line,
      endLine: line,
    };
    hits.push({ path, chunk: { ...chunkOf(holder), ...(own ? {} : member) }, channel: 'exact' });
  }
  return hits;
}
