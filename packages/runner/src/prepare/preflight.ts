import path from 'node:path';
import { digestOf, isInside, preview, printable, resolveLinks } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import type { PreflightDeclaration } from '../catalog/manifest.ts';
import type { Tools } from '../checks/basis.ts';
import { findProgram } from '../checks/programs.ts';
import type { Resolved } from '../checks/resolve.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { RunnerContext } from '../context.ts';
import { remedyFor, Sandbox } from '../processes/sandbox.ts';
import type { PreflightResult } from '../runs/replies.ts';

const SUMMARY_LENGTH = 160;
const PLATFORM = `${process.platform}/${process.arch}`;

export interface Preflight {
  checks: PreflightResult[];
  /** What the programs that were probed said, as hashes. */
  probes: Tools;
  /** A probe runs a command of the manifest, so it waits for approval like the run. */
  hasWaitingProbes: boolean;
  isReady: boolean;
  sandbox: Sandbox | undefined;
}

type Finding = Pick<PreflightResult, 'status' | 'summary' | 'identity'>;

const WAITING: Finding = { status: 'unknown', summary: 'Not probed until the entry is approved.' };

export function probeName(checkId: string): string {
  return `answer of ${checkId}`;
}

export function unmetChecks({ checks }: Pick<Preflight, 'checks'>): PreflightResult[] {
  return checks.filter(
    (check) =>
      check.requirement === 'required' &&
      check.status !== 'passed' &&
      check.summary !== WAITING.summary,
  );
}

export class Inspector {
  private sandbox: Sandbox | undefined;

  constructor(
    private readonly context: RunnerContext,
    private readonly view: WorktreeView,
    private readonly resolved: Resolved,
  ) {}

  async inspect(mayProbe: boolean): Promise<Preflight> {
    const { execution } = this.resolved.entry.manifest;
    const own = (name: string, finding: Finding): PreflightResult => {
      const kind = { executable: 'executable', target: 'file' }[name] ?? 'platform';
      return { id: `runner.${name}`, kind, requirement: 'required', ...finding };
    };
    const checks = [
      own('platform', { status: 'passed', summary: PLATFORM }),
      own('executable', await this.findExecutable(execution.executable_ref)),
    ];
    const { test, basis, relativeFolder } = this.resolved;
    if (test && !test.invoke) {
      const target = printable(
        preview(path.join(relativeFolder, String(basis.arguments.target)), 200),
      );
      const summary = `${target} does not exist. target is a file or folder, and filter is part of a test's name.`;
      checks.push(own('target', { status: 'missing', summary }));
    }
    if (execution.sandbox) checks.push(own('sandbox', await this.planSandbox()));

    // Without its sandbox, nothing of such an entry runs.
    const isProbing = mayProbe && (!execution.sandbox || this.sandbox !== undefined);
    const declared = await Promise.all(
      execution.preflight.map(async (declaration): Promise<PreflightResult> => {
        const { id, kind, requirement } = declaration;
        return { id, kind, requirement, ...(await this.observe(declaration, isProbing)) };
      }),
    );
    checks.push(...declared);
    const answers = declared.filter((check) => check.kind === 'executable' && check.identity);
    return {
      checks,
      probes: Object.fromEntries(
        answers.map((check) => [probeName(check.id), check.identity ?? '']),
      ),
      hasWaitingProbes: declared.some((check) => check.summary === WAITING.summary),
      isReady: unmetChecks({ checks }).length === 0,
      sandbox: this.sandbox,
    };
  }

  /** What the named checks answer now, of those that gave an answer before. */
  async probeAgain(earlier: Preflight, ids: string[]): Promise<Tools> {
    this.sandbox = earlier.sandbox;
    const { preflight } = this.resolved.entry.manifest.execution;
    const answers = preflight
      .filter(({ id }) => ids.includes(id))
      .map(async (check) => [
        probeName(check.id),
        (await this.observe(check, true)).identity ?? '',
      ]);
    return { ...earlier.probes, ...Object.fromEntries(await Promise.all(answers)) };
  }

  private async observe(declaration: PreflightDeclaration, mayProbe: boolean): Promise<Finding> {
    const { kind, ref = '', argv } = declaration;
    const { execution } = this.resolved.entry.manifest;
    switch (kind) {
      case 'platform':
        return { status: 'passed', summary: PLATFORM };
      case 'environment':
        return Object.hasOwn(this.resolved.env, ref)
          ? { status: 'passed', summary: 'Set; its value is withheld.' }
          : { status: 'missing', summary: `${preview(ref, 100)} is not set for the hub.` };
      case 'file':
        return this.findFile(ref);
      case 'git':
        return this.askGit();
      case 'executable':
        return this.probe(ref || execution.executable_ref, argv, mayProbe);
    }
  }

  private async findExecutable(ref: string): Promise<Finding> {
    const program = findProgram(ref, this.view.project.root, this.resolved.env.PATH);
    if ('problem' in program) return { status: 'missing', summary: program.problem };
    const identity = await this.view.contentHashOf(program.file);
    return { status: 'passed', summary: preview(ref, SUMMARY_LENGTH), identity };
  }

  private async probe(ref: string, argv: string[], mayProbe: boolean): Promise<Finding> {
    const { project, folder: cwd, env } = this.resolved;
    const found = await this.findExecutable(ref);
    const program = findProgram(ref, project.root, env.PATH);
    if ('problem' in program || argv.length === 0) return found;
    if (!mayProbe) return WAITING;

    const command = { file: program.file, argv, cwd, env };
    const wrapped = this.sandbox?.wrap(command, false) ?? command;
    const { failure, output } = await this.context.launcher.probe(wrapped, this.view.deadline);
    const summary = preview(failure ? `${ref} ${failure} ${output}` : output, SUMMARY_LENGTH);
    if (failure) return { status: 'failed', summary };
    return { status: 'passed', summary, identity: digestOf(found.identity, output) };
  }

  private async findFile(ref: string): Promise<Finding> {
    const { root } = this.view.project;
    const file = resolveLinks(path.resolve(root, ref));
    const name = printable(preview(ref, SUMMARY_LENGTH));
    if (ref === '' || path.isAbsolute(ref) || !isInside(root, file)) {
      return { status: 'failed', summary: 'ref must be a path inside the project.' };
    }
    if (!statIfPresent(file)) return { status: 'missing', summary: `${name} does not exist.` };
    return { status: 'passed', summary: name, identity: await this.view.contentHashOf(file) };
  }

  private async askGit(): Promise<Finding> {
    const checkout = new Checkout(this.view.project.root, this.view.deadline);
    const [head, isDirty] = await Promise.all([checkout.head(), checkout.isDirty()]);
    if (!head) return { status: 'missing', summary: 'There is no Git repository with a commit.' };
    if (isDirty === undefined) return { status: 'unknown', summary: 'git status failed.' };
    const summary = isDirty ? 'There are uncommitted changes.' : 'The worktree is clean.';
    return { status: 'passed', summary, identity: head };
  }

  private async planSandbox(): Promise<Finding> {
    const { project, entry } = this.resolved;
    const { settings, launcher } = this.context;
    const sandbox = Sandbox.plan(project.root, entry.manifest.outputs, settings.stateDirectory);
    if (typeof sandbox === 'string') return { status: 'failed', summary: sandbox };

    const trial = { file: 'true', argv: [], cwd: project.root, env: { PATH: '/usr/bin:/bin' } };
    const { failure, output } = await launcher.probe(
      sandbox.wrap(trial, false),
      this.view.deadline,
    );
    if (failure) {
      const summary = `bubblewrap cannot make a sandbox here: ${preview(output, SUMMARY_LENGTH)}${remedyFor(output)}`;
      return { status: 'failed', summary };
    }
    this.sandbox = sandbox;
    return { status: 'passed', summary: 'No network; writes only to the outputs.' };
  }
}
