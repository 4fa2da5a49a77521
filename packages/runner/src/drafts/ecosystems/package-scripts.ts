/** Tells what a script of a package.json runs, through the other scripts that it calls. */

import type { TestRunnerName } from '../../test-runners/test-runners.ts';
import type { NodePackage } from './node-package.ts';

const MAX_FOLLOWED = 1000;
const RUNS_SCRIPTS =
  /^(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all2?|concurrently|turbo|lerna|--run)$/;
const REACHES_MEMBERS =
  /^(?:turbo|lerna|workspaces?|-r|-F|-ws?|--(?:recursive|filter|workspaces?)(?:=.*)?)$/;
const FOLDER_OPTION = /(?:^| )(?:-C|--prefix|--dir|--cwd)[ =](\S+)/;

const RUNNER_COMMANDS: [TestRunnerName, RegExp][] = [
  ['vitest', /(?:^|[ /])vitest(?:\.mjs)?(?! (?:bench|list|init)\b)(?: |$)/],
  ['jest', /(?:^|[ /])(?:jest(?:\.js)?|react-scripts test)(?: |$)/],
  ['mocha', /(?:^|[ /])_?mocha(?:\.js)?(?: |$)/],
  ['node', /(?:^|[ /])(?:node|tsx) (?:.* )?--test(?: |$)/],
  ['bun', /(?:^| )bun test(?: |$)/],
];
/** There a runner's name is only a folder or a word. */
const RUNS_NO_TESTS = /^(?:echo|rm|rimraf|mkdir|cp|eslint|prettier|standard|xo)\b/;
const ENDLESS_OR_FINAL = new RegExp(
  [
    / --(?:watch|watchAll|ui|open)(?= |$)/,
    / (?:dev|serve|start|preview|watch|publish|deploy|migrate|reset)(?= |$)/,
    / (?:run|run-script) (?:dev|serve|start|preview|watch|publish|deploy|release)[:_.-]/,
    /(?:^| )(?:tsc|rollup|webpack|babel|sass) (?:.* )?-c?w(?= |$)/,
    /^(?:npx )?(?:vite(?: -.*)?$|next$|serve\b)/,
    /\b(?:nodemon|http-server|live-server|webpack-dev-server|start-storybook)\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
const REWRITES_CODE = / --(?:fix|write|apply)(?= |$)|\bprettier (?:.* )?-w(?= |$)/;

/** Each simple command behind a script and its hooks, with single spaces and no quotes. */
export function commandsBehind(
  owner: NodePackage,
  script: string,
  seen = new Set<string>(),
): string[] {
  const key = `${owner.place}\0${script}`;
  if (seen.has(key) || seen.size > MAX_FOLLOWED || !owner.scripts.has(script)) return [];
  seen.add(key);
  const lines = [`pre${script}`, script, `post${script}`].flatMap(
    (name) => owner.scripts.get(name) ?? [],
  );
  return lines.flatMap((line) => {
    let current = owner;
    return line.split(/[;&|()\n]+/).flatMap((part) => {
      const words = part.split(/[\s"'\\]+/).filter(Boolean);
      if (words[0] === 'cd' && words[1]) current = current.at(words[1]);
      const called = scriptsCalledBy(words, current);
      return [
        words.join(' '),
        ...called.flatMap(([other, name]) => commandsBehind(other, name, seen)),
      ];
    });
  });
}

function scriptsCalledBy(words: string[], owner: NodePackage): [NodePackage, string][] {
  const at = words.findIndex((word) => RUNS_SCRIPTS.test(word));
  // `bun test` is the runner, even where a script has that name.
  if (at < 0 || (words[at] === 'bun' && words[at + 1] === 'test')) return [];
  const call = words.slice(at, words.includes('--') ? words.indexOf('--') : undefined);
  const base = owner.at(FOLDER_OPTION.exec(call.join(' '))?.[1] ?? '.');
  const owners = call.some((word) => REACHES_MEMBERS.test(word)) ? base.members : [base];
  const names = call
    .slice(1)
    .map((word) => (word === 't' ? 'test' : word.replace(/^(?:p?npm|yarn|bun):/, '')));
  const isNamed = (script: string): boolean =>
    names.some(
      (name) =>
        script === name || (/\w.\*+$/.test(name) && script.startsWith(name.replace(/\*+$/, ''))),
    );
  return owners.flatMap((other) =>
    [...other.scripts.keys()].filter(isNamed).map((name): [NodePackage, string] => [other, name]),
  );
}

export function runnerIn(commands: string[]): TestRunnerName | undefined {
  const candidates = commands.filter((command) => !RUNS_NO_TESTS.test(command));
  return RUNNER_COMMANDS.find(([, pattern]) =>
    candidates.some((command) => pattern.test(command)),
  )?.[0];
}

/** False for a server, a watcher, a release, and what rewrites the code. */
export function onlyChecks(commands: string[]): boolean {
  return !commands.some((command) => ENDLESS_OR_FINAL.test(command) || REWRITES_CODE.test(command));
}
