import type {
  ChangedFile,
  Check,
  CheckScript,
  FileCoverage,
  JudgedProof,
  PlanStart,
  Project,
  TestHistory,
  TestSyntax,
  WrittenFiles,
  WrittenTest,
} from '@repohub/core';

/** What a plan needs from whoever runs checks. Answers are in the order of the questions. */
export interface CheckJudge {
  /** The hash of each one's manifest, and its scripts. It refuses a check that could never run. */
  declare(
    project: Project,
    checks: Check[],
    deadline: number,
  ): Promise<{ declaration: string; scripts: CheckScript[] }[]>;
  /** With `isDeciding`, each input is held against the disk, whatever the watcher says. */
  judgeProofs(
    project: Project,
    checks: Check[],
    deadline: number,
    isDeciding: boolean,
  ): Promise<JudgedProof[]>;
  lastRunOf(project: Project): string | undefined;
  /** Whether this hub made that run. A restored plan names runs that it did not. */
  hasSeen(runId: string): boolean;
  testsSince(
    start: PlanStart,
    project: Project,
    runIds: string[],
    deadline: number,
  ): Promise<TestHistory>;
  havePassed(runId: string, tests: WrittenTest[], deadline: number): Promise<boolean[]>;
  coverageOf(runId: string, deadline: number): Promise<FileCoverage[]>;
}

export interface ProofNeeds {
  /** It refuses if the runner is switched off. */
  checks(): Promise<CheckJudge>;
  syntax: TestSyntax;
  /** The keys of the symbols that differ between a file's two sides. */
  changedSymbols(file: ChangedFile, deadline: number): Promise<string[]>;
  /** Undefined where nothing watches the project, or it is still being listed. */
  writtenSince(project: Project, time: number, deadline: number): Promise<WrittenFiles | undefined>;
}
