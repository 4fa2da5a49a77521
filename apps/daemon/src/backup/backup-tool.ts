import {
  defineTool,
  limitField,
  pathField,
  projectOf,
  type Tool,
  targetFields,
} from '@repohub/core';
import * as z from 'zod';
import { renderBackup } from './backup-reply.ts';
import type { Backups } from './backups.ts';

const TIME_LIMIT_MS = 30 * 60_000;

const backupInput = z.strictObject({
  destination: pathField.describe('An existing folder, by its absolute path.'),
  byte_limit: limitField(2 ** 32).describe(
    'The most bytes, packed or unpacked; 1 GiB if not given.',
  ),
  project: targetFields.project,
});

export function backupTool(backups: Backups): Tool {
  return defineTool({
    name: 'memory_backup',
    description: "Export a project's records as a zip, into an existing folder outside it.",
    whenToUse: "export a project's records when the person asks for a backup.",
    input: backupInput,
    scope: 'hub.export',
    annotations: { readOnlyHint: false, destructiveHint: false },
    timeLimitMs: TIME_LIMIT_MS,
    render: renderBackup,
    async handler({ destination, byte_limit }, call) {
      return backups.export({
        project: await projectOf(call),
        projects: call.everyProject().projects,
        destination,
        byteLimit: byte_limit,
      });
    },
  });
}
