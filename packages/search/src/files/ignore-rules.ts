import { homedir } from 'node:os';
import path from 'node:path';
import { foldersUpFrom } from '@repohub/core';
import {
  gitLayoutAt,
  lastMatch,
  parseIgnoreFile,
  type Rule,
  readIfPresent,
  statIfPresent,
  userGitFolder,
} from '@repohub/core/files';

/** `kept` comes from a `!` rule, which also makes a hidden name visible. */
export type IgnoreState = 'ignored' | 'kept' | undefined;

/** Names whose arrival, change or removal in a folder can change the rules below it. */
export const RULE_SOURCES: ReadonlySet<string> = new Set([
  '.rgignore',
  '.ignore',
  '.gitignore',
  '.git',
  '.jj',
]);

/** The kinds of rule file, strongest first. Git's kinds count only inside their repository. */
const KINDS = ['rgignore', 'ignore', 'gitignore', 'exclude', 'global'] as const;
type Kind = (typeof KINDS)[number];
const GIT_KINDS_OF_ONE_REPOSITORY: ReadonlySet<Kind> = new Set(['gitignore', 'exclude']);

type RuleTexts = Partial<Record<Kind, string>> & { isRepository?: boolean };

interface RuleFile {
  kind: Kind;
  /** The absolute folder that the rules start from, with a trailing slash. */
  base: string;
  rules: Rule[];
}

/**
 * The ignore rules in force in one folder, by ripgrep's precedence. Reading rules again returns
 * the same object while nothing has changed, so identity tells whether what they decided still holds.
 */
export class IgnoreRules {
  private readonly inRepository: boolean;
  /** Strongest kind first, and within a kind the nearest folder first. */
  private readonly files: RuleFile[];

  private constructor(
    private readonly parent: IgnoreRules | undefined,
    private readonly folder: string,
    private readonly texts: RuleTexts,
  ) {
    this.inRepository = Boolean(texts.isRepository || parent?.inRepository);
    const base = path.join(folder, '/');
    this.files = KINDS.flatMap((kind) => {
      const text = texts[kind];
      const own = text ? [{ kind, base, rules: parseIgnoreFile(text) }] : [];
      if (texts.isRepository && GIT_KINDS_OF_ONE_REPOSITORY.has(kind)) return own;
      return [...own, ...(parent?.files.filter((file) => file.kind === kind) ?? [])];
    });
  }

  /** The rules that reach a project from outside it: the user's own, and its parent folders'. */
  static above(root: string, previous?: IgnoreRules): IgnoreRules {
    const known = previous?.chain() ?? [];
    let rules = IgnoreRules.reuse(known[0], undefined, root, { global: readGlobalExcludes() });
    for (const folder of foldersUpFrom(root).slice(1).reverse()) {
      const layer = known.find((candidate) => candidate.folder === folder);
      rules = rules.descend(folder, () => true, layer);
    }
    return rules;
  }

  private static reuse(
    previous: IgnoreRules | undefined,
    parent: IgnoreRules | undefined,
    folder: string,
    texts: RuleTexts,
  ): IgnoreRules {
    const isSame =
      previous !== undefined &&
      previous.parent === parent &&
      previous.folder === folder &&
      previous.texts.isRepository === texts.isRepository &&
      KINDS.every((kind) => previous.texts[kind] === texts[kind]);
    return isSame ? previous : new IgnoreRules(parent, folder, texts);
  }

  /** The rules inside a folder. `mayHave` saves looking for files that a listing ruled out. */
  descend(folder: string, mayHave: (name: string) => boolean, previous?: IgnoreRules): IgnoreRules {
    const read = (name: string): string | undefined =>
      mayHave(name) ? readIfPresent(`${folder}/${name}`) : undefined;
    const has = (name: string): boolean =>
      mayHave(name) && statIfPresent(`${folder}/${name}`) !== undefined;

    const hasGit = has('.git');
    const texts: RuleTexts = {
      rgignore: read('.rgignore'),
      ignore: read('.ignore'),
      gitignore: read('.gitignore'),
      exclude: hasGit ? readRepositoryExcludes(folder) : undefined,
      isRepository: hasGit || has('.jj'),
    };
    if (!Object.values(texts).some(Boolean)) return this;
    return IgnoreRules.reuse(previous, this, folder, texts);
  }

  judge(absolutePath: string, name: string, isFolder: boolean): IgnoreState {
    const rule = this.rulingOn(absolutePath, name, isFolder)?.rule;
    if (!rule) return undefined;
    return rule.isNegated ? 'kept' : 'ignored';
  }

  /** The rule that decides, and its file; the user's own rules have none. */
  rulingOn(
    absolutePath: string,
    name: string,
    isFolder: boolean,
  ): { rule: Rule; file?: string } | undefined {
    for (const { kind, base, rules } of this.files) {
      if (!this.inRepository && kind !== 'rgignore' && kind !== 'ignore') break;
      const rule = lastMatch(rules, absolutePath.slice(base.length), name, isFolder);
      if (!rule) continue;
      if (kind === 'global') return { rule };
      return { rule, file: base + (kind === 'exclude' ? '.git/info/exclude' : `.${kind}`) };
    }
    return undefined;
  }

  private chain(): IgnoreRules[] {
    return [...(this.parent?.chain() ?? []), this];
  }
}

function readRepositoryExcludes(top: string): string | undefined {
  const layout = gitLayoutAt(top);
  if (!layout) return undefined;
  // ripgrep does not read a submodule's own exclude file.
  const isSubmodule = layout.gitDir === layout.commonDir && layout.gitDir !== `${top}/.git`;
  return isSubmodule ? undefined : readIfPresent(`${layout.commonDir}/info/exclude`);
}

function readGlobalExcludes(): string | undefined {
  const home = homedir();
  const gitFolder = userGitFolder();
  for (const config of [`${home}/.gitconfig`, `${gitFolder}/config`]) {
    const setting = /^[ \t]*excludesfile[ \t]*=[ \t]*"?([^\s"]+)"?\s*$/im;
    const file = setting.exec(readIfPresent(config) ?? '')?.[1];
    if (file) return readIfPresent(file.replace(/^~/, home));
  }
  return readIfPresent(`${gitFolder}/ignore`);
}
