import { printable, resolveLinks } from '@repohub/core';
import type { CatalogReply } from '@repohub/runner';
import type { Draft } from '@repohub/runner/drafts';
import { type CliCommand, projectName } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { printResult, remark } from '../output.ts';

const QUERIES = {
  list: "show a project's entries",
  audit: 'show what is wrong with its manifests; the status is 1 if one cannot be read',
} as const;

interface InitOptions {
  all?: boolean;
  print?: boolean;
}

export function addCatalogCommands(program: CliCommand): void {
  const catalog = program
    .subcommand('catalog', 'the commands that agents may ask to run')
    .example('catalog init');
  addInitCommand(catalog);

  for (const [mode, summary] of Object.entries(QUERIES)) {
    catalog
      .subcommand(mode, summary)
      .example(`catalog ${mode} --project api`)
      .projectOption()
      .jsonOption()
      .onRun<{ project?: string }>(async (options) => {
        const project = projectName(options.project);
        const input = { mode, project, item_limit: 500, byte_limit: 1_048_576 };
        const client = new HubClient(options);
        const { reply, text } = await client.ask<CatalogReply>('catalog_query', input);
        printResult(options, reply, text);
        const isHarmless = (code = 'needs_review'): boolean =>
          ['needs_review', 'unregistered_candidate'].includes(code);
        if (!reply.items.every((item) => isHarmless(item.issue_code))) process.exitCode = 1;
      });
  }
}

function addInitCommand(catalog: CliCommand): void {
  catalog
    .subcommand('init [folder]', "draft entries in catalog/ from the project's build files")
    .example('catalog init ~/code/api')
    .option(
      '--all',
      'draft every script and target that looks like a check, not only the main ones',
    )
    .option('--print', 'show the drafts, and write nothing')
    .jsonOption()
    .onRun<InitOptions, [string | undefined]>(async (options, folder = '.') => {
      const { draftCatalog, writeDrafts } = await import('@repohub/runner/drafts');
      const root = resolveLinks(folder);
      const { drafts, notes } = await draftCatalog(root, { wantsAll: options.all === true });
      if (!options.print) writeDrafts(root, drafts);
      const lines = drafts.map(({ file, text, command }) =>
        options.print ? `# ${file}\n${text}` : `Wrote ${printable(file)}: ${printable(command)}`,
      );
      printResult(options, { drafts, notes }, lines.join('\n') || 'Nothing to draft.');
      for (const note of notes) remark(note);
      if (drafts[0] && !options.print) remark(nextStep(drafts[0]));
    });
}

function nextStep({ id, test_runner }: Draft): string {
  const oneTest = test_runner ? `, or for one test: repohub run ${id} target=FILE filter=NAME` : '';
  return `Next: repohub run ${id}${oneTest}`;
}
