import { HubError, plural, printable } from '@repohub/core';
import type { PlanReport, ReportedConcern } from '@repohub/workplan';
import { type CliCommand, collect, projectName } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { printResult, remark } from '../output.ts';
import { PersonAtTerminal } from '../runs/ask-person.ts';

interface PlanChoice {
  project?: string;
  base?: string;
}

const BASE_OPTION = [
  '--base <ref>',
  "judge from the merge base with that branch, and not from the plan's own base",
] as const;

export function addReviewCommands(plan: CliCommand): void {
  plan
    .subcommand(
      'report [id]',
      'print what is proven and what is doubted, as Markdown for a pull request',
    )
    .example('plan report --base origin/main --check')
    .projectOption()
    .option(...BASE_OPTION)
    .option('--check', 'exit with 1 unless every task is proven or accepted')
    .jsonOption()
    .onRun<PlanChoice & { check?: boolean }, [string | undefined]>(async (options, id) => {
      const report = await new HubClient(options).admin('plan.report', choiceOf(options, id));
      const { reportMarkdown } = await import('@repohub/workplan/report');
      printResult(options, report, reportMarkdown(report));
      if (options.check && !report.isProven) process.exitCode = 1;
    });

  plan
    .subcommand(
      'accept [id]',
      "clear a plan's doubts, for exactly the content that they are about now",
    )
    .example('plan accept --code tests_changed --reason "The format did change"')
    .projectOption()
    .option('--code <code>', 'only the doubts with this code; may be repeated', collect)
    .option('--claims', "also take the agent's word for the tasks that have no check")
    .option('--reason <text>', 'why, for the report')
    .option(...BASE_OPTION)
    .option('-y, --yes', 'do not ask first; needed where there is no terminal')
    .jsonOption()
    .onRun<
      PlanChoice & { code?: string[]; claims?: boolean; reason?: string; yes?: boolean },
      [string | undefined]
    >(async (options, id) => {
      const client = new HubClient(options);
      const report = await client.admin('plan.report', choiceOf(options, id));
      const concerns = acceptable(report, options.code);
      const claims = report.claims.filter(({ accepted }) => options.claims && !accepted);
      const keys = [...concerns, ...claims].map(({ key }) => key);
      const listing = [
        ...concerns.map(({ code, text }) => `${code}: ${text}`),
        ...claims.map(({ task, text }) => `claimed: ${task} ${printable(text)}`),
      ].join('\n');
      if (keys.length === 0)
        return printResult(options, [], `${report.planID} has nothing that can be accepted.`);
      const isAsked = !options.yes;
      if (isAsked && !(await agrees(listing)))
        throw new HubError(
          'approval_required',
          'Nothing was accepted. Without a terminal, pass --yes.',
        );

      await client.admin('plan.accept', {
        ...choiceOf(options, id),
        planID: report.planID,
        keys,
        reason: options.reason,
      });
      printResult(
        options,
        [...concerns, ...claims],
        `${isAsked ? '' : `${listing}\n`}Accepted for ${report.planID}.`,
      );
    });

  plan
    .subcommand(
      'protect [glob...]',
      'name files that no plan of the repository may change; alone, list them',
    )
    .example("plan protect 'tests/acceptance/**'")
    .projectOption()
    .option('--remove', 'lift the protection of these globs')
    .jsonOption()
    .onRun<{ project?: string; remove?: boolean }, [string[]]>(async (options, globs) => {
      const input = {
        project: projectName(options.project),
        [options.remove ? 'remove' : 'add']: globs,
      };
      const all = await new HubClient(options).admin('plan.protect', input);
      const lines = all.map(
        ({ glob, files }) => `${printable(glob)} protects ${plural(files, 'file')}`,
      );
      printResult(options, all, lines.join('\n') || 'No file is protected.');
      if (all.some(({ files }) => files === 0))
        remark("Globs start at the project's top, whatever the current folder.");
    });
}

/** A plan's id says which project it is in, so the current folder need not be in one. */
function choiceOf(
  { project, base }: PlanChoice,
  planID: string | undefined,
): PlanChoice & { planID?: string } {
  return { planID, base, project: planID && !project ? undefined : projectName(project) };
}

function acceptable({ concerns }: PlanReport, codes: string[] | undefined): ReportedConcern[] {
  const open = concerns.filter(
    ({ accepted, code }) => !accepted && (codes?.includes(code) ?? true),
  );
  for (const { text } of open.filter(({ cannotBeAccepted }) => cannotBeAccepted))
    remark(`Cannot be accepted: ${text}`);
  return open.filter(({ cannotBeAccepted }) => !cannotBeAccepted);
}

async function agrees(listing: string): Promise<boolean> {
  remark(listing);
  if (!process.stdin.isTTY) return false;
  const person = new PersonAtTerminal();
  return person.agrees('Accept all of these?').finally(() => person.close());
}
