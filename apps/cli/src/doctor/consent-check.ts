/** macOS keeps a launchd agent out of some folders until the person consents, and may show no prompt. */
import { homedir } from 'node:os';
import path from 'node:path';
import { isInside, nameSome } from '@repohub/core';
import { readTextIfPresent } from '@repohub/core/hub';
import { parse } from 'plist';
import { launchd } from '../service/launchd.ts';
import { type Finding, ok, type Patient, warn } from './finding.ts';

const GUARDED_IN_HOME = [
  'Desktop',
  'Documents',
  'Downloads',
  'Library/CloudStorage',
  'Library/Mobile Documents',
];

/** There is no finding where no agent is installed. */
export function checkConsent({ report }: Patient, workspaces: string[]): Finding[] {
  const definition = readTextIfPresent(launchd.file());
  if (definition === undefined) return [];
  const { ProgramArguments: words = [] } = parse(definition) as { ProgramArguments?: string[] };
  const guarded = ['/Volumes', ...GUARDED_IN_HOME.map((name) => path.join(homedir(), name))];
  const used = new Set([
    ...words,
    ...workspaces,
    ...(report?.repos ?? []).map((repo) => repo.project_path),
  ]);
  const affected = [...used].filter((file) => guarded.some((folder) => isInside(folder, file)));
  if (affected.length === 0) return [ok('The service uses no folder that macOS guards')];
  return [
    warn(
      `macOS keeps the service from reading ${nameSome(affected)} until you consent`,
      `If it cannot, allow ${words[0]} under Full Disk Access, in System Settings > Privacy & Security, ` +
        'and again after Node is upgraded. Or move that to a folder such as ~/code.',
    ),
  ];
}
