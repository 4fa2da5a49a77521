import { copyFileSync, existsSync, mkdirSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Counts } from '@repohub/core';
import {
  type ArchivePart,
  checkFileCount,
  checkSize,
  damaged,
  type ExportContext,
  hashFile,
  type RestoreContext,
  RUN_FILES_PART,
} from '@repohub/core/archive';
import { filesAt } from '@repohub/core/contents';
import { RUNS_FOLDER } from '../settings.ts';

const NO_DEADLINE = Number.POSITIVE_INFINITY;

/** The output and artifacts of the project's own runs, each under its record's id. */
export const runFilesPart: ArchivePart = { name: RUN_FILES_PART, export: exportFiles, restore };

async function exportFiles(context: ExportContext): Promise<Counts> {
  const runs = path.join(context.stateDirectory, RUNS_FOLDER);
  const names = context.runRecordIds().flatMap((id) => filesAt(runs, id, NO_DEADLINE));
  // Output can be many times the limit, and copying it first could fill the state's disk.
  checkFileCount(names.length);
  const bytes = names.reduce((sum, name) => sum + statSync(path.join(runs, name)).size, 0);
  checkSize(bytes, context.byteLimit);
  for (const name of names) {
    const copy = path.join(context.folder, name);
    mkdirSync(path.dirname(copy), { recursive: true, mode: 0o700 });
    copyFileSync(path.join(runs, name), copy);
  }
  return { files: names.length };
}

async function restore(context: RestoreContext): Promise<Counts> {
  const ids = new Set(context.runRecordIds());
  const names = filesAt(context.folder, '', NO_DEADLINE);
  for (const name of names) {
    if (!ids.has(path.dirname(name))) throw damaged(`${RUNS_FOLDER}/${name} belongs to no record`);
    const unpacked = path.join(context.folder, name);
    const destination = path.join(context.stateDirectory, RUNS_FOLDER, name);
    // The same archive may have been restored into another project of this hub.
    if (!existsSync(destination)) context.keepFile(unpacked, destination);
    // In a merge the hub's own output stays, which may have grown since the export.
    else if (!context.onMerged && (await hashFile(destination)) !== (await hashFile(unpacked))) {
      throw damaged(`the state directory already has another ${RUNS_FOLDER}/${name}`);
    }
  }
  return { files: names.length };
}
