import type { Analysis } from './analysis.ts';
import { type Declaration, type Expression, fieldKey } from './scopes.ts';
import type { Sources } from './sources.ts';
import { isOwn, type LibraryValue, type Value } from './values.ts';

/** A symbol's name, and the line on which that stands. */
export interface Place {
  path: string;
  name: string;
  line: number;
}

/** What references are wanted for. */
export interface Subject {
  name: string;
  definitions: Place[];
  /** Types that have a member of that name with no symbol of its own, such as an inherited one. */
  owners?: Place[];
  /** The name came with no qualifier, and so means every member that has it too. */
  isBare?: boolean;
  /** No other file can name it. */
  isFileLocal?: boolean;
  /** Only so many of the files that mention it are read, the nearest first. */
  sampleSize?: number;
  /** Its definition has been removed, so only a name that now leads nowhere can still mean it. */
  gone?: 'member' | 'outermost';
}

/** `name` means that it cannot be told. */
export type Verdict =
  { basis: 'resolved'; declaration: Declaration } | { basis: 'name' | 'namesake' };

/** The declarations that a subject stands for. It says of a name in the code whether that means them. */
export class Referent {
  readonly declarations: Declaration[];
  /** Scopes know each definition that is in their languages, so what leads elsewhere does not mean it. */
  private readonly isWhollyKnown: boolean;

  constructor(
    readonly subject: Subject,
    private readonly analysis: Analysis,
    /** Methods that override the same one count too, as they do for a rename. */
    private readonly withSiblings: boolean,
  ) {
    const { name, definitions, owners = [] } = subject;
    const { evaluator, hierarchy, sources } = analysis;
    const defined = definitions.map((place) => declarationsAt(place, sources));
    const members = owners
      .flatMap((place) => declarationsAt(place, sources))
      .flatMap((type) => hierarchy.objectOf(type) ?? [])
      .flatMap((object) => [name, fieldKey(name)].flatMap((key) => evaluator.member(object, key)))
      .filter(isOwn);
    this.declarations = [
      ...defined.flat().flatMap(withOverloads),
      ...members.map(({ declaration }) => declaration),
    ];
    this.isWhollyKnown =
      this.declarations.length > 0 &&
      definitions.every(({ path }, at) => defined[at]?.length || !sources.languageAt(path)?.scopes);
  }

  judge(site: Expression, isCalled = false): Verdict {
    const meanings = this.analysis.evaluator.meaningOf(site);
    if (this.subject.gone) return { basis: this.mayDangle(site, meanings) ? 'name' : 'namesake' };
    const meant = meanings.filter(isOwn).find(({ declaration }) => this.isMeantBy(declaration));
    if (meant) return { basis: 'resolved', declaration: meant.declaration };
    const isElsewhere =
      meanings.length > 0 && meanings.every((each) => this.isOther(each, site, isCalled));
    return {
      basis:
        this.isWhollyKnown && isElsewhere && !this.analysis.sources.isLate ? 'namesake' : 'name',
    };
  }

  isRelatedTo(found: Declaration): boolean {
    const { hierarchy } = this.analysis;
    return (
      this.isMeantBy(found) ||
      this.declarations.some(
        (own) => hierarchy.overrides(own, found) || hierarchy.areSiblings(own, found),
      )
    );
  }

  private mayDangle(site: Expression, meanings: Value[]): boolean {
    const isMember = this.subject.gone === 'member';
    const isOfLanguage = ({ receiver }: LibraryValue): boolean =>
      receiver?.is === 'library' && Boolean(receiver.isInstance) && !receiver.isImported;
    // A call of a removed override now reaches what that overrode.
    const isInherited = meanings
      .filter(isOwn)
      .some(({ declaration }) => this.declarations.includes(declaration));
    if (meanings.length === 0 || isInherited) return true;
    // A missing global, and a member of a missing module, look like a library's.
    return meanings.some(
      (each) =>
        each.is === 'library' &&
        !isOfLanguage(each) &&
        !(isMember && (site?.op === 'name' || isOfPackage(each))),
    );
  }

  private isMeantBy(found: Declaration): boolean {
    const { hierarchy, sources } = this.analysis;
    const { isBare, name } = this.subject;
    if (isBare && found.name === name && found.owner && !found.owner.isLocal) return true;
    return this.declarations.some((own) => {
      const { relatives } = sources.languageAt(own.path)?.scopes ?? {};
      if (own === found || hierarchy.overrides(found, own)) return true;
      if (relatives && hierarchy.overrides(own, found)) return true;
      return relatives === 'siblings' && this.withSiblings && hierarchy.areSiblings(own, found);
    });
  }

  /** A variable of a function's name may have been given that very function. */
  private mayHoldIt(site: Expression, isCalled: boolean): boolean {
    const contents = this.analysis.evaluator.valuesOf(site);
    if (contents.length > 0)
      return contents.some((each) => isOwn(each) && this.declarations.includes(each.declaration));
    return (
      isCalled &&
      this.declarations.some(({ kind, value }) => kind === 'function' || value?.op === 'declared')
    );
  }

  private isOther(meaning: Value, site: Expression, isCalled: boolean): boolean {
    if (meaning.is === 'module') return true;
    const isOpen = ({ owner }: Declaration): boolean =>
      !!owner && (!!owner.isInterface || owner.name === '');
    if (meaning.is !== 'library') {
      const found = meaning.declaration;
      if (found.kind === 'value' && !found.owner && this.mayHoldIt(site, isCalled)) return false;
      // Where types fit by their shape, an interface's member may be anyone's.
      const mayStandIn = (own: Declaration): boolean =>
        !!own.owner && !!found.owner && (isOpen(own) || isOpen(found));
      return !this.declarations.some(mayStandIn) && !this.isRelatedTo(found);
    }
    const { receiver } = meaning;
    if (!receiver) return site?.op === 'name' && this.declarations.every(({ owner }) => owner);
    if (isOfPackage(meaning)) return this.declarations.every(({ owner }) => owner);
    if (receiver.is !== 'library' || !receiver.isInstance || receiver.isImported) return false;
    // Through an interface, a project can give methods to one of the language's own types.
    return this.declarations.every(
      (own) => !isOpen(own) && !(own.owner?.kind === 'extension' && own.owner.bases?.length),
    );
  }
}

function isOfPackage({ receiver }: LibraryValue): boolean {
  return receiver?.is === 'library' && Boolean(receiver.isPackage);
}

function declarationsAt({ path, name, line }: Place, sources: Sources): Declaration[] {
  const scopes = sources.scopesOf(path);
  const source = sources.fileAt(path)?.source;
  if (!scopes || !source) return [];
  const [start, end] = [source.startOf(line), source.startOf(line + 1)];
  const isThere = ({ at }: Declaration): boolean => start <= at && at < end;
  const [first] = [...scopes.declarations.values()]
    .filter((each) => each.name === name && isThere(each))
    .sort((left, right) => Number(left.isLocal) - Number(right.isLocal) || left.at - right.at);
  return first ? [first] : [];
}

export function labelOf({ name, owner }: Declaration): string {
  return owner?.name ? `${owner.name}.${name}` : name;
}

function withOverloads(declaration: Declaration): Declaration[] {
  const namesakes = declaration.owner?.members?.names.get(declaration.name) ?? [];
  return namesakes.includes(declaration) ? namesakes : [declaration];
}
