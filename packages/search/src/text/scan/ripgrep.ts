import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { HubError, messageOf } from '@repohub/core';
import type { Pattern } from '../pattern/strategy.ts';

export type RipgrepStatus =
  { path: string; version: string; problem?: undefined } | { path?: undefined; problem: string };

/** Finds out whether ripgrep runs here: the packaged one, unless another is named. */
export async function probeRipgrep(configuredPath: string | undefined): Promise<RipgrepStatus> {
  try {
    const path = configuredPath ?? (await import('@vscode/ripgrep')).rgPath;
    const { stdout } = await promisify(execFile)(path, ['--version'], { timeout: 10_000 });
    const version = /^ripgrep (\S+)/.exec(stdout)?.[1];
    return version ? { path, version } : { problem: `${path} is not ripgrep` };
  } catch (error) {
    return { problem: messageOf(error).split('\n')[0] ?? '' };
  }
}

/** The pattern is one argument, joined to its flag, so it can never be read as an option. */
export function patternArguments({ text, isRegex, caseSensitive, multiline }: Pattern): string[] {
  return [
    '--no-config',
    caseSensitive ? '--case-sensitive' : '--ignore-case',
    ...(isRegex ? [] : ['--fixed-strings']),
    ...(multiline ? ['--multiline'] : []),
    `--regexp=${text}`,
  ];
}

/** ripgrep's complaint about a pattern, if it has one. */
export function checkPattern(
  ripgrep: string,
  pattern: Pattern,
  deadline: number,
): string | undefined {
  const { status, stderr } = spawnSync(ripgrep, [...patternArguments(pattern), '-'], {
    input: '',
    encoding: 'utf8',
    timeout: Math.max(1, Math.ceil(deadline - Date.now())),
  });
  if (status === null) {
    throw new HubError('deadline_exceeded', 'pattern takes too long to compile. Simplify it.');
  }
  return status === 2 ? stderr : undefined;
}
