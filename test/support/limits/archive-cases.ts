import { writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { type Entries, sha256, writeZip } from '../archives.ts';
import { Runs } from '../runs.ts';
import {
  bodyOf,
  calling,
  fillWithFiles,
  type LimitCase,
  type LimitCases,
  nestedLists,
} from './limit-case.ts';

const LOWERED_BYTES = 100;
const ZIP64_ENTRY_COUNT_AT = 32;
const READ_AT_ONCE = 65_536;

type Packer = (file: string, size: number) => Promise<unknown>;

function restoring(pack: Packer, options: Omit<LimitCase, 'prepare'> = {}): LimitCase {
  return {
    async prepare(site, size) {
      const archive = `${site.newFolder()}/a.zip`;
      await pack(archive, size);
      // Only a project with no records can be restored into, and a large archive is read that far.
      const project = options.isLarge ? await site.hub.add(site.newFolder()) : site.root;
      const input = { project, archive, byte_limit: options.loweredTo };
      return () => bodyOf(site.hub.post('/admin/memory.restore', input));
    },
    isOnlyRefused: true,
    ...options,
  };
}

function holding(entriesFor: (size: number) => Entries): Packer {
  return (file, size) => writeZip(file, entriesFor(size));
}

/** It only says that it has so many. The library would take a minute to write them. */
async function claimEntries(file: string, count: number): Promise<void> {
  const zip = new ZipFile();
  zip.end({ forceZip64Format: true, comment: '' });
  const bytes = await buffer(zip.outputStream);
  bytes.writeBigUInt64LE(BigInt(count), ZIP64_ENTRY_COUNT_AT);
  writeFileSync(file, bytes);
}

function exportWithRecords(text: string): Entries {
  const name = 'records/records.jsonl';
  const manifest = {
    format: 'repohub-memory',
    version: 1,
    created_at: '2026-01-31T09:00:00Z',
    project: 'a',
    counts: {},
    secrets_included: false,
    entries: [{ name, bytes: text.length, sha256: sha256(text) }],
  };
  return { 'manifest.json': JSON.stringify(manifest), [name]: text };
}

function manifestOf(bytes: number): Entries {
  return { 'manifest.json': ' '.repeat(bytes) };
}

export const archiveCases: LimitCases = {
  'An export, packed or unpacked': calling(
    'memory_backup',
    (_, site) => ({ destination: site.newFolder(), byte_limit: LOWERED_BYTES }),
    { isOnlyRefused: true, loweredTo: LOWERED_BYTES },
  ),
  'Files of an export': {
    async prepare(site, count) {
      const { run_id } = await new Runs(site.client, site.root).run('plain');
      fillWithFiles(`${site.hub.options.stateDirectory}/runs/${run_id}`, count);
      return () => site.call('memory_backup', { destination: site.newFolder() });
    },
    isOnlyRefused: true,
    isLarge: true,
  },
  'An archive to restore, unpacked': restoring(holding(manifestOf), { loweredTo: LOWERED_BYTES }),
  'Entries of an archive to restore': restoring(claimEntries),
  'A JSON file in an archive': restoring(holding(manifestOf), { isLarge: true }),
  'A line in an archive': restoring(
    holding((bytes) => exportWithRecords(' '.repeat(bytes))),
    { isLarge: true, slack: READ_AT_ONCE },
  ),
  'Nesting in an archive': restoring(
    holding((levels) => ({ 'manifest.json': nestedLists(levels) })),
  ),
};
