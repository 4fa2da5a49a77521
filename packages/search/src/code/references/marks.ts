/** Where in one file a subject is used or implemented. */

import type { Language } from '../languages/language.ts';
import type { CodeFile } from '../parsing/code-file.ts';
import { definesName, isInProse, type Outline } from '../symbols/outline.ts';
import { wholeWords } from '../symbols/source-text.ts';
import type { Analysis } from './analysis.ts';
import { labelOf, type Referent, type Verdict } from './referent.ts';
import { type Declaration, declared, type Expression, type FileScopes, NOWHERE } from './scopes.ts';

const CALL_FOLLOWS = /^[?!]?\s?(?:<[\w\s,:<>]*>)?\(/;
const TYPE_KINDS = new Set(['Class', 'Struct', 'Interface']);

export const BASES = ['compiler', 'resolved', 'name'] as const;
export type Basis = (typeof BASES)[number];

interface Mark {
  path: string;
  at: number;
  basis: Verdict['basis'];
  /** The name of what it leads to. */
  label?: string;
  /** The file's scopes know it for a use of something. */
  isSite?: boolean;
  /** It is spelled with another name than the subject's own. */
  isAlias?: boolean;
}

/** Lines count from 1, and columns from 0 in UTF-16 units. */
export interface Position {
  path: string;
  line: number;
  column: number;
}

export interface PlacedMark extends Position, Pick<Mark, 'label' | 'isSite' | 'isAlias'> {
  basis: Basis | 'namesake';
  /** The index of its subject. */
  subject: number;
}

export function keyOf({ path, line, column }: Position): string {
  return `${line}:${column}:${path}`;
}

export interface Marks {
  marks: Mark[];
  /** The names by which other files may reach the subject through this one. */
  furtherNames: string[];
  /** The offsets of the declarations that the subject overrides, or that override it. */
  relatives?: number[];
}

export interface MarkedFile {
  file: CodeFile;
  language: Language | undefined;
  scopes: FileScopes | undefined;
  /** Scopes say most of what an outline does, so it is loaded only when they do not. */
  outline(): Promise<Outline>;
}

/** `names` are those under which the subject is known so far. */
export async function usesIn(
  { file, language, scopes, outline }: MarkedFile,
  referent: Referent,
  names: ReadonlySet<string>,
  isOnlyCalls: boolean,
): Promise<Marks> {
  const { path, source } = file;
  const { name: given } = referent.subject;
  const ownName = language?.usedAs?.(given) ?? given;
  const aliases = (scopes?.aliases ?? []).filter(
    (alias) =>
      alias.name !== ownName &&
      namesIn(alias.value).some((name) => names.has(name)) &&
      referent.judge(declared(alias)).basis === 'resolved',
  );

  const spellings = [ownName, ...(language?.alsoUsedAs?.(ownName) ?? [])];
  const marks: Mark[] = [];
  const relatives: number[] = [];
  for (const name of new Set([...spellings, ...names, ...aliases.map((alias) => alias.name)])) {
    for (const at of wholeWords(source.text, name)) {
      const end = at + name.length;
      if (language?.isPartOfLongerName?.(source.text, at, end, given)) continue;
      const declaration = scopes?.declarations.get(at);
      const site =
        scopes?.sites.get(at) ??
        (declaration?.kind === 'import' ? declared(declaration) : undefined);
      if (declaration?.owner && referent.isRelatedTo(declaration)) relatives.push(at);
      if (isOnlyCalls && !(site ? scopes?.calls.has(at) : isCalledAt(source.text, end))) continue;
      if (site) {
        const verdict = referent.judge(site, scopes?.calls.has(at));
        const label = verdict.basis === 'resolved' ? labelOf(verdict.declaration) : undefined;
        if (spellings.includes(name) || label)
          marks.push({
            path,
            at,
            basis: verdict.basis,
            label,
            isSite: true,
            isAlias: !spellings.includes(name),
          });
      } else if (spellings.includes(name)) {
        // A member with no symbol of its own has no definition to find, so its declaration counts here.
        const isMember =
          declaration?.owner && referent.judge(declared(declaration)).basis === 'resolved';
        if ((!declaration || isMember) && isInCode(await outline(), at, end))
          marks.push({ path, at, basis: isMember ? 'resolved' : 'name' });
      }
    }
  }
  const exported = aliases.filter(
    (alias) => alias.owner || scopes?.exports.names.get(alias.name)?.includes(alias),
  );
  return { marks, relatives, furtherNames: exported.map(({ name }) => name) };
}

/** Judges by the text after a name, for a file with no scopes. */
export function isCalledAt(text: string, nameEnd: number): boolean {
  return CALL_FOLLOWS.test(text.slice(nameEnd, nameEnd + 80));
}

const definitionEnds = new WeakMap<Outline, Set<number>>();

/** It is in no comment or string, and is not the name of a definition. */
function isInCode(outline: Outline, start: number, end: number): boolean {
  return !endsDefinition(outline, end) && !isInProse(outline.prose, start);
}

export function endsDefinition(outline: Outline, end: number): boolean {
  const ends =
    definitionEnds.get(outline) ??
    new Set(outline.symbols.filter(definesName).map(({ nameAt, name }) => nameAt + name.length));
  definitionEnds.set(outline, ends);
  return ends.has(end);
}

function namesIn(value: Expression): string[] {
  if (value?.op === 'either') return value.of.flatMap(namesIn);
  if (value?.op === 'declared') return [value.declaration.name];
  return value?.op === 'name' || value?.op === 'member' ? [value.name] : [];
}

export async function implementationsIn(
  marked: MarkedFile,
  { declarations: wanted, subject }: Referent,
  { hierarchy }: Analysis,
): Promise<Marks> {
  const { scopes } = marked;
  if (!scopes || wanted.length === 0)
    return { marks: await byName(marked, subject.name), furtherNames: [] };
  const markOf = (found: Declaration): Mark[] => {
    const label = found.name === '' ? 'an object literal' : undefined;
    const at = found.at === NOWHERE ? placeOf(found) : found.at;
    return at === undefined ? [] : [{ path: found.path, at, basis: 'resolved', label }];
  };
  const types = wanted.filter(({ kind }) => kind === 'type');
  const shapes = types.filter(({ isInterface }) => isInterface === 'byShape');
  const extended =
    shapes.length > 0
      ? scopes.extensions.flatMap((each) => hierarchy.objectOf(each)?.declaration ?? [])
      : [];
  const heirs = [...scopes.heirs, ...extended].filter((heir) =>
    types.some((type) => hierarchy.isSubtype(heir, type)),
  );
  const overriding = [...scopes.declarations.values()].filter((member) =>
    wanted.some((own) => own !== member && hierarchy.overrides(member, own)),
  );
  // What has an interface's shape need not name it, but has each of its members.
  const required = shapes.flatMap((shape) => hierarchy.requiredBy(shape).slice(0, 1));
  return {
    marks: [...heirs, ...overriding].flatMap(markOf),
    furtherNames: [...heirs, ...required].map(({ name }) => name).filter(Boolean),
  };
}

/** An extension or an object has no name, and stands where its type or its first member is named. */
function placeOf({ value, members }: Declaration): number | undefined {
  const type = value?.op === 'instance' ? value.of : undefined;
  if (type?.op === 'name' || type?.op === 'member') return type.at;
  return [...(members?.names.values() ?? [])].flat().find(({ at }) => at !== NOWHERE)?.at;
}

/** Types whose heads hold the name, and methods that have it. */
async function byName({ file, outline }: MarkedFile, wanted: string): Promise<Mark[]> {
  return (await outline()).symbols
    .filter(({ kind, name, signature }) =>
      name === wanted
        ? kind === 'Method'
        : TYPE_KINDS.has(kind) && !wholeWords(signature, wanted).next().done,
    )
    .map(({ nameAt }) => ({ path: file.path, at: nameAt, basis: 'name' }));
}
