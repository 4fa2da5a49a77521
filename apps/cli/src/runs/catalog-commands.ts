import { printable, resolveLinks } from '@repohub/core';
import type { CatalogReply } from '@repohub/runner';
import type { Command } from 'commander';
import { addCommand, jsonOption, onRun, projectName, projectOption } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { printResult, remark } from '../output.ts';

const QUERIES = {
  list: "show a project's entries",
  audit: 'show what is wrong with its manifests; the status is 1 if one cannot be read',
} as const;

export function addCatalogCommands(program: Command): void {
  const catalog = addCommand(
    program,
    'catalog',
    'the commands that agents may ask to run',
    'catalog init',
  );
  addInitCommand(catalog);

  for (const [mode, summary] of Object.entries(QUERIES)) {
    const query = addCommand(catalog, mode, summary, `catalog ${mode} --project api`)
      .addOption(projectOption())
      .addOption(jsonOption());
    onRun<{ project?: string }>(query, async (options) => {
      const project = projectName(options.project ?? '.');
      const input = { mode, project, item_limit: 500, byte_limit: 1_048_576 };
      const { reply, text } = await new HubClient(options).ask<CatalogReply>(
        'catalog_query',
        input,
      );
      printResult(options, reply, () => text);
      const isHarmless = (code = 'needs_review'): boolean =>
        ['needs_review', 'unregistered_candidate'].includes(code);
      if (!reply.items.every((item) => isHarmless(item.issue_code))) process.exitCode = 1;
    });
  }
}

function addInitCommand(catalog: Command): void {
  const init = addCommand(
    catalog,
    'init [folder]',
    'draft entries in catalog/ from package.json, a Makefile, Cargo.toml, go.mod or pyproject.toml',
    'catalog init ~/code/api',
  )
    .option('--print', 'show the drafts, and write nothing')
    .addOption(jsonOption());

  onRun<{ print?: boolean }, [string | undefined]>(init, async (options, folder = '.') => {
    const { draftCatalog, writeDrafts } = await import('@repohub/runner/drafts');
    const root = resolveLinks(folder);
    const { drafts, notes } = await draftCatalog(root);
    if (!options.print) writeDrafts(root, drafts);
    const describe = (): string =>
      drafts
        .map(({ file, text }) =>
          options.print ? `# ${file}\n${text}` : `Wrote ${printable(file)}`,
        )
        .join('\n') || 'Nothing to draft.';
    printResult(options, { drafts, notes }, describe);
    for (const note of notes) remark(note);
    if (drafts.length > 0 && !options.print)
      remark(`Check their inputs, then try: repohub run ${drafts[0]?.id}`);
  });
}
