import { copyFileSync, existsSync, mkdirSync, statSync } from 'node:fs';
import path from 'node:path';
import type {
  ArchiveContext,
  ArchiveCounts,
  ArchivePart,
  ExportContext,
  RestoreContext,
} from '@repohub/core/archive';
import { filesAt } from '@repohub/core/contents';
import { RecordStore } from '../store/record-store.ts';
import { listRecords } from '../store/selections.ts';
import { damaged, hashFile } from './archive-format.ts';
import { checkFileCount, checkSize } from './export-limits.ts';

const RUNS_FOLDER = 'runs';
const KINDS_WITH_FILES = ['run', 'artifact'] as const;
const NO_DEADLINE = Number.POSITIVE_INFINITY;

/** The output and artifacts of the project's own runs, each under its record's id. */
export const runFilesPart: ArchivePart = { name: RUNS_FOLDER, export: exportFiles, restore };

function idsWithFiles({ database, project }: ArchiveContext): string[] {
  const store = new RecordStore(database);
  return KINDS_WITH_FILES.flatMap((kind) => listRecords(store, project, { kind }, -1)).map(
    ({ key }) => store.read(key).id,
  );
}

async function exportFiles(context: ExportContext): Promise<ArchiveCounts> {
  const runs = path.join(context.stateDirectory, RUNS_FOLDER);
  const names = idsWithFiles(context).flatMap((id) => filesAt(runs, id, NO_DEADLINE));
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

async function restore(context: RestoreContext): Promise<ArchiveCounts> {
  const ids = new Set(idsWithFiles(context));
  const names = filesAt(context.folder, '', NO_DEADLINE);
  for (const name of names) {
    if (!ids.has(path.dirname(name))) throw damaged(`${RUNS_FOLDER}/${name} belongs to no record`);
    const unpacked = path.join(context.folder, name);
    const destination = path.join(context.stateDirectory, RUNS_FOLDER, name);
    // The same archive may have been restored into another project of this hub.
    if (!existsSync(destination)) context.keepFile(unpacked, destination);
    else if ((await hashFile(destination)) !== (await hashFile(unpacked))) {
      throw damaged(`the state directory already has another ${RUNS_FOLDER}/${name}`);
    }
  }
  return { files: names.length };
}
