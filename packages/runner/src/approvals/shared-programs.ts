/** A shared program stands as an entry that the hub declares, so it is approved, refused and revoked like one. */
import { digestOf } from '@repohub/core';
import { commandLine } from '@repohub/core/approvals';
import type { SharedProgram } from '@repohub/core/toolchains';
import { manifestSchema, type RunnableEntry } from '../catalog/manifest.ts';
import type { RunnerSettings } from '../settings.ts';

export function declarationOf({ id, commands }: SharedProgram): string {
  return digestOf(id, commands);
}

export function sharedEntryOf(
  { sharedPrograms }: RunnerSettings,
  id: string,
): RunnableEntry | undefined {
  const program = sharedPrograms.find((each) => each.id === id);
  if (!program) return undefined;
  const { summary, commands } = program;
  const execution = { kind: 'cli', executable_ref: id, trusted_for_run: true };
  const manifest = manifestSchema.parse({ id: 'shared', revision: 1, summary, execution });
  return {
    manifest: { ...manifest, id } as RunnableEntry['manifest'],
    declaration: declarationOf(program),
    text: commands.map(([name = '', ...args]) => commandLine(name, args)).join('\n'),
    file: '',
    isShared: true,
  };
}
