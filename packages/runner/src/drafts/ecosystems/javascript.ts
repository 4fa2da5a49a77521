import { preview } from '@repohub/core';
import type { Ecosystem } from '../ecosystem.ts';
import { isNamedLikeCheck } from '../task-names.ts';

const NOT_A_CHECK_COMMAND =
  /\s--(?:watch|watchAll|ui|open|force)(?=\s|$)|\s(?:dev|serve|watch|publish|deploy|migrate|reset)(?=\s|$)|\bnodemon\b/;
const LIFECYCLE_SCRIPT = /^(?:pre|post)(?:install|pack|publish(?:Only)?|version|prepare)$/;
const LOCK_FILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};

export const javascript: Ecosystem = {
  name: 'npm',
  buildFiles: ['package.json'],
  sources: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
  generated: ['node_modules', 'dist', 'coverage'],
  propose(folder) {
    const { scripts = {}, packageManager } = JSON.parse(folder.text);
    const locked = Object.entries(LOCK_FILES).find(([file]) => folder.findUp(file))?.[1];
    const manager =
      /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(String(packageManager))?.[0] ?? locked ?? 'npm';
    const isHook = (name: string): boolean =>
      LIFECYCLE_SCRIPT.test(name) ||
      (/^(?:pre|post)/.test(name) && Object.hasOwn(scripts, name.replace(/^pre|^post/, '')));
    return Object.keys(scripts)
      .filter((name) => /^\w[^{}]*$/.test(name) && isNamedLikeCheck(name) && !isHook(name))
      .filter((name) => !NOT_A_CHECK_COMMAND.test(String(scripts[name])))
      .map((name) => ({
        name,
        summary: `The ${preview(name, 60)} script: ${preview(String(scripts[name]), 120)}`,
        command: [manager, 'run', name],
      }));
  },
};
