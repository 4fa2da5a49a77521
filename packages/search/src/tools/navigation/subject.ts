/** Works out which definitions a caller means by a name, before their references are looked for. */
import path from 'node:path';
import { HubError, nameSome, type Project, type Target, type Warning } from '@repohub/core';
import { lastNameIn, type SymbolHit } from '../../code/navigation/symbol-query.ts';
import type { Place, Subject } from '../../code/references/referent.ts';
import { nameParts } from '../../code/symbols/chunk-keys.ts';
import { type AllHits, likeliestFirst, type Owned } from '../common/gathered-hits.ts';
import { chunkIdOf } from '../common/roots.ts';

/** These stand in a qualified name, and name no folder or type. */
const RELATIVE = /^(?:crate|self|super|prototype)$/;
/** What tells one overload's id from another's. */
const OVERLOAD_MARK = /~[0-9a-f]{6}$/;

type Definitions = Owned<SymbolHit>[];

export interface NamedSubject {
  inProject(project: Project): Subject;
  definitions: Definitions;
  /** The ids of its definitions. */
  ids: string[];
  /** Its type was found, and no symbol for the member. */
  isOnlyByType: boolean;
  warnings: Warning[];
}

export function subjectOfDefinitions(
  target: Target,
  name: string,
  definitions: Definitions,
  more: Partial<Subject> & { types?: Definitions } = {},
): Omit<NamedSubject, 'warnings'> {
  const placesIn = (project: Project, hits: Definitions): Place[] =>
    hits
      .filter((hit) => hit.project.id === project.id)
      .map(({ path: file, chunk }) => ({ path: file, name: chunk.name, line: chunk.line }));
  // A prototype is no further definition to choose from.
  const bodies = definitions.filter(({ chunk }) => !chunk.isDeclaration);
  const isPrototype = ({ chunk }: Definitions[number]): boolean =>
    chunk.isDeclaration && bodies.some((body) => body.chunk.key === chunk.key);
  const ids = likeliestFirst(definitions.filter((hit) => !isPrototype(hit))).map((hit) =>
    chunkIdOf(target, hit.project, hit.path, hit.chunk),
  );
  const plainIds = ids.map((id) => id.replace(OVERLOAD_MARK, ''));
  return {
    inProject: (project) => ({
      name,
      definitions: placesIn(project, definitions),
      owners: placesIn(project, more.types ?? []),
      isBare: more.isBare,
    }),
    definitions,
    ids: ids.filter((id, at) => plainIds.indexOf(id.replace(OVERLOAD_MARK, '')) === at),
    isOnlyByType: Boolean(more.types?.length),
  };
}

/** A qualifier may be a type, which may inherit the member, or a module or package. */
export async function subjectNamed(
  target: Target,
  given: string,
  definitionsOf: (name: string) => Promise<AllHits<SymbolHit>>,
): Promise<NamedSubject> {
  if (/\w\/[\w/.-]+\.\w+$/.test(given))
    throw new HubError(
      'invalid_argument',
      'That looks like a file. Use kind dependents, or add #name.',
    );
  const name = lastNameIn(given);
  const parts = nameParts(given).filter((part) => !RELATIVE.test(part));
  const inCode = async (text: string): Promise<AllHits<SymbolHit>> => {
    const { hits, warnings } = await definitionsOf(text);
    return { hits: hits.filter(({ chunk }) => chunk.kind !== 'Section'), warnings };
  };
  const { hits: namesakes, warnings } = await inCode(name);
  if (parts.length < 2)
    return { ...subjectOfDefinitions(target, name, namesakes, { isBare: true }), warnings };

  const definitions = qualifiedBy(parts, namesakes);
  const qualifier = parts.slice(0, -1);
  const types =
    definitions.length > 0
      ? []
      : qualifiedBy(qualifier, (await inCode(qualifier.at(-1) as string)).hits);
  if (definitions.length + types.length > 0)
    return { ...subjectOfDefinitions(target, name, definitions, { types }), warnings };

  if (warnings.some(({ code }) => code === 'files_not_parsed' || code === 'search_incomplete')) {
    const message = `No definition of ${JSON.stringify(given)} was found before time ran out. Repeat the call, which goes on from there.`;
    throw new HubError('deadline_exceeded', message);
  }
  const { ids } = subjectOfDefinitions(target, name, namesakes);
  const advice =
    ids.length > 0
      ? `Give one of: ${nameSome(ids)}.`
      : `For a dependency's member, ask for ${JSON.stringify(name)} alone.`;
  const message = `No type or module ${JSON.stringify(qualifier.join('.'))} with ${JSON.stringify(name)} was found${warnings.length > 0 ? ' in the files that could be searched' : ''}. ${advice}`;
  throw new HubError('source_not_found', message, { candidates: ids.slice(0, 20) });
}

/** The last parts are a symbol's own. What is left of them must be in its path. */
function qualifiedBy(parts: string[], hits: Definitions): Definitions {
  const fold = (text: string): string => text.toLowerCase().replaceAll('-', '_');
  const fitting = hits.flatMap((hit) => {
    const own = nameParts(hit.chunk.key.replace(/~.*/, ''));
    const rest = parts.slice(0, Math.max(0, parts.length - own.length));
    const isOwn = parts
      .slice(rest.length)
      .every((part, at, { length }) => own.at(at - length) === part);
    const place = fold(`${path.basename(hit.project.root)}/${hit.path}`).split(/[/.]/);
    return isOwn && rest.every((part) => place.includes(fold(part)))
      ? [{ hit, isByPath: rest.length > 0 }]
      : [];
  });
  const byOwner = fitting.filter(({ isByPath }) => !isByPath);
  return (byOwner.length > 0 ? byOwner : fitting).map(({ hit }) => hit);
}
