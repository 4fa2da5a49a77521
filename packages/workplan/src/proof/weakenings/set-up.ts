/** What a change did to the scripts and configurations that run the tests. */
import { posix } from 'node:path';
import { type ChangedFile, digestOf, type Finding } from '@repohub/core';
import { type Change, foldersAbove, isOpaque, isWithin, SIDES } from './change.ts';
import type { CheckSetUp, Weakening } from './check-set-up.ts';
import { isCode, isSample } from './file-kinds.ts';
import { ScriptTrail } from './scripts/script-trail.ts';
import { compareSettings, tryToRead } from './settings.ts';
import { type ConfigKind, folderBefore, type Toolchain } from './toolchains/toolchain.ts';
import { isConfig, startsRunner, TOOLCHAINS } from './toolchains/toolchains.ts';

const NOT_TESTS =
  /lint|format|fmt|type-?check|\b(?:tsc|mypy|pyright|ruff|biome|clippy|vet|build)\b/;

interface Check {
  ref: string;
  folder: string;
  trail: ScriptTrail;
  /** It starts a test runner that the hub knows. */
  runsTests: boolean;
  toolchains: Toolchain[];
}

export class SetUp {
  private readonly checks: Check[] = [];
  private readonly loadedByFolder = new Map<string, Map<string, string[]>>();

  constructor(private readonly change: Change) {}

  add(check: CheckSetUp): void {
    const trail = new ScriptTrail(this.change, check);
    const text = [...trail.texts].join('\n');
    const runsTests = startsRunner(text);
    const line = check.words.join(' ');
    // A check that shows no test runner may start any, unless it is plainly something else.
    const mayRunAny = !runsTests && (/test/.test(line) || !NOT_TESTS.test(line));
    const toolchains = TOOLCHAINS.filter(
      ({ runners, wrapsOthers }) => runners.test(text) || (mayRunAny && !wrapsOthers),
    );
    const folder = posix.join(check.folder, '.').replace(/\/$/, '');
    this.checks.push({ ref: check.ref, folder, trail, runsTests, toolchains });
  }

  /** Whether the file is compared by its settings, so that its other lines do not matter. */
  hasSettings(path: string): boolean {
    return (
      (isConfig(path) && !isSample(path)) || this.checks.some(({ trail }) => trail.parts.has(path))
    );
  }

  findingsIn(file: ChangedFile): Weakening[] {
    const ofScripts = this.checks.flatMap((check) =>
      concerning(scriptFindings(file, check), [check.ref]),
    );
    if (isSample(file.path) || this.change.cameWithItsFolder(file)) return ofScripts;
    return [
      ...ofScripts,
      ...TOOLCHAINS.flatMap((toolchain) => this.configFindings(file, toolchain)),
    ];
  }

  /** The checks for which any change to the file matters, because they run or load it before the tests. */
  checksLoading(path: string): string[] {
    if (this.hasSettings(path)) return [];

    const refs = this.checks.filter(({ trail }) => trail.wholes.has(path)).map(({ ref }) => ref);
    if (!isCode(path) || isSample(path)) return refs;
    for (const toolchain of TOOLCHAINS) {
      const match = toolchain.setUpCode?.exec(path);
      if (match && this.governsBase(folderBefore(match)))
        refs.push(...this.checksOf(toolchain, '.'));
    }
    const folders = new Set([...foldersAbove(path), ...this.checks.map(({ folder }) => folder)]);
    for (const folder of folders) refs.push(...(this.loadedIn(folder).get(moduleOf(path)) ?? []));
    return [...new Set(refs)];
  }

  private configFindings(file: ChangedFile, toolchain: Toolchain): Weakening[] {
    const { change } = this;
    const why = toolchain.intrusion?.(
      file,
      change,
      this.checks.map(({ folder }) => folder),
    );
    if (why) return concerning([intrusionOf(file, why)], this.checksOf(toolchain, '.'));
    return toolchain.configs.flatMap((kind) => {
      const folder = governedBy(kind, file.path);
      const refs = folder === undefined ? [] : this.checksOf(toolchain, folder);
      if (folder === undefined || refs.length === 0) return [];
      const findings = compareSettings(file, (text, path) => kind.read(text, path, change));
      const isEdit = file.before !== undefined && file.after !== undefined;
      return findings.length > 0 && (isEdit || this.governsBase(folder))
        ? concerning(findings, refs)
        : [];
    });
  }

  /** The set-up of a package that is new, or gone, has no test of the base to weaken. */
  private governsBase(folder: string): boolean {
    return folder === '.' || this.change.holdsBaseFile(folder, () => true);
  }

  private checksOf(toolchain: Toolchain, folder: string): string[] {
    return this.checks
      .filter((check) => check.toolchains.includes(toolchain))
      .filter((check) => isWithin(folder, check.folder) || isWithin(check.folder, folder))
      .map(({ ref }) => ref);
  }

  /** The modules that a folder's configurations name, each with the checks that load it. */
  private loadedIn(folder: string): Map<string, string[]> {
    const known = this.loadedByFolder.get(folder);
    if (known) return known;
    const loaded = new Map<string, string[]>();
    for (const toolchain of TOOLCHAINS) {
      const refs = toolchain.loadedBy ? this.checksOf(toolchain, folder) : [];
      for (const name of refs.length > 0 ? this.namesLoaded(toolchain, folder) : [])
        loaded.set(moduleOf(posix.join(folder, name)), refs);
    }
    this.loadedByFolder.set(folder, loaded);
    return loaded;
  }

  private namesLoaded({ configs, loadedBy }: Toolchain, folder: string): string[] {
    const { change } = this;
    const settings = change.pathsIn(folder).flatMap((path) => {
      const kind = configs.find(({ files }) => files.test(path));
      if (!kind || !this.governsBase(folder)) return [];
      const texts = new Set(SIDES.map((side) => change.textOf(path, side)));
      return [...texts].flatMap(
        (text) => tryToRead(text, path, (one) => kind.read(one, path, change)) ?? [],
      );
    });
    return settings.flatMap((setting) => loadedBy?.(setting) ?? []);
  }
}

function scriptFindings(file: ChangedFile, { trail, runsTests }: Check): Finding[] {
  // A binary file of that name is what the target builds.
  if (file.before === undefined && trail.fileTargets.has(file.path) && !isOpaque(file.after))
    return [intrusionOf(file, 'is new, and make takes it for the finished target of that name')];
  const part = trail.parts.get(file.path);
  return part ? compareSettings(file, (text) => part.read(text, part.keys, runsTests)) : [];
}

function intrusionOf({ path, after }: ChangedFile, why: string): Finding {
  // The lines of a module's file change with its dependencies, and the harm does not.
  const content = digestOf(why, path.endsWith('go.mod') ? '' : after);
  return { code: 'check_changed', file: path, why, content };
}

function concerning(findings: Finding[], checks: string[]): Weakening[] {
  return checks.length > 0 ? findings.map((finding) => ({ ...finding, checks })) : [];
}

function governedBy({ files }: ConfigKind, path: string): string | undefined {
  const match = files.exec(path);
  return match ? folderBefore(match) : undefined;
}

/** A configuration may name a file without its ending, or by the ending that it compiles to. */
function moduleOf(path: string): string {
  return path.replace(/(?:\/index|\/__init__)?\.(?:[cm]?[jt]sx?|py|rb|php)$/, '');
}
