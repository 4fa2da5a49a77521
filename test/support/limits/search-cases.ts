import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { calling, type LimitCases, nestedLists, numbered } from './limit-case.ts';

const READ_AT_ONCE = 65_536;

const search = (input: object): object => ({ pattern: 'one', ...input });

/** What every tool shares, tried on a search. */
export const callCases: LimitCases = {
  'Nesting of arguments': calling(
    'workspace_search',
    (levels) => search({ include: JSON.parse(nestedLists(levels - 1)) }),
    { isOnlyRefused: true },
  ),
  "A page's first item": calling(
    'workspace_search',
    (size) => search({ byte_limit: size > 4096 ? 1 : size }),
    { loweredTo: 4096 },
  ),
  'Results with a cursor, for each kind of list': {
    async prepare(site, count) {
      const firstPage = (): Promise<{ next_cursor: string }> =>
        site.call('workspace_search', search({ item_limit: 1 }));
      const { next_cursor: cursor } = await firstPage();
      for (let held = 1; held < count; held++) await firstPage();
      return () => site.call('workspace_search', { cursor });
    },
    isLarge: true,
  },
};

export const searchCases: LimitCases = {
  'A pattern': calling('workspace_search', (length) => ({ pattern: 'a'.repeat(length) })),
  'Globs in `include` or `exclude`': calling('workspace_search', (count) =>
    search({ exclude: numbered(count) }),
  ),
  "Nesting of a glob's braces": calling('workspace_search', (levels) =>
    search({ include: [`${'{'.repeat(levels)}a.txt${'}'.repeat(levels)}`] }),
  ),
  'Values in one list of `runtime_config`': {
    async prepare(site, count) {
      const [last, ...others] = numbered(count);
      const change = (action: string, values: unknown[]): Promise<unknown> =>
        site.call('runtime_config', { action, target: 'rule_file', values });
      await change('replace', others);
      return () => change('add', [last]);
    },
  },
};

export const dataCases: LimitCases = {
  "A table's line": calling(
    'data_query',
    (bytes, site) => ({ path: site.write('data/a.csv', 'a'.repeat(bytes)) }),
    { isOnlyRefused: true },
  ),
  "A table's columns": calling('data_query', (count, site) => ({
    path: site.write('data/a.csv', numbered(count).join()),
  })),
  'A line of JSONL': calling(
    'data_query',
    (bytes, site) => ({ path: site.write('data/a.jsonl', `"${'a'.repeat(bytes - 2)}"`) }),
    { isOnlyRefused: true },
  ),
  'A record of a JSON document': calling(
    'data_query',
    (bytes, site) => ({ path: site.write('data/a.json', `"${'a'.repeat(bytes)}"`) }),
    { isOnlyRefused: true, slack: READ_AT_ONCE },
  ),
  'Nesting of a JSON document': calling('data_query', (levels, site) => ({
    path: site.write('data/a.json', `{"deep":${nestedLists(levels - 1)},"flat":1}`),
    pointer: '/flat',
  })),
  'Nesting of a record': calling('data_query', (levels, site) => ({
    path: site.write('data/a.jsonl', `{"deep":${nestedLists(levels - 1)}}`),
  })),
  'Values for `count_by`': calling(
    'data_query',
    (count, site) => ({
      path: site.write('data/a.jsonl', `${numbered(count, '{"id":').join('}\n')}}`),
      count_by: 'id',
    }),
    { isOnlyRefused: true },
  ),
  'A file from a commit': calling(
    'data_query',
    (bytes, site) => {
      const git = (args: string, input = ''): string =>
        execFileSync('git', args.split(' '), { cwd: site.root, input, encoding: 'utf8' }).trim();
      const blob = git(`hash-object -w ${site.write('data/zeros', '', bytes)}`);
      rmSync(`${site.root}/data/zeros`);
      const tree = git('mktree', `100644 blob ${blob}\tzeros\n`);
      const commit = git(`-c user.name=a -c user.email=a@example.invalid commit-tree ${tree}`);
      return { ref: `git:${commit}:zeros` };
    },
    { isOnlyRefused: true, isLarge: true },
  ),
};
