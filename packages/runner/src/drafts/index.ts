/** Drafts catalog entries from a project's build files. It runs nothing, and replaces nothing. */

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path, { posix } from 'node:path';
import { HubError, messageOf, preview } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { listFiles } from '@repohub/core/file-sets';
import { isPlainPath, statIfPresent } from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import { Document, isSeq } from 'yaml';
import { Catalog } from '../catalog/catalog.ts';
import { ECOSYSTEMS, type Ecosystem, type Proposal } from './ecosystems.ts';

const CATALOG = 'catalog';
const TIME_LIMIT_MS = 60_000;
const MAX_BUILD_FILE_BYTES = 1024 * 1024;
const MAX_DRAFTS = 50;
const TIMEOUT_SECONDS = 900;

const PROSE = /\.(?:md|mdx|rst|adoc)$|^(?:licen[sc]e|copying|notice|authors|changelog|readme)\b/i;
/** Folders at the top that checks seldom read, unless they hold code. */
const ASIDE = /^(?:\..*|docs?|documentation|catalog)$/i;
const ANY_CODE = /\.(?:[cm]?[jt]sx?|go|rs|py|java|rb|c|cc|cpp|h)$/;
const PLAIN_EXTENSION = /^\w{1,16}$/;
const MAX_GLOBS = 100;
const MAX_BARE_NAMES = 3;

export interface Draft {
  id: string;
  file: string;
  text: string;
}

export async function draftCatalog(root: string): Promise<{ drafts: Draft[]; notes: string[] }> {
  if (!statIfPresent(root)?.isDirectory())
    throw new HubError('source_not_found', `${root} is not a folder.`);
  const deadline = Date.now() + TIME_LIMIT_MS;
  const paths = (await filesOf(root, deadline)).filter((file) => !file.startsWith(`${CATALOG}/`));
  const { entries } = await new Catalog().read({ root, catalogRoots: [CATALOG] }, deadline);
  const found = ECOSYSTEMS.filter(({ files }) => files.some((file) => paths.includes(file)));
  const notes =
    found.length > 0
      ? []
      : [`${root} has none of ${ECOSYSTEMS.map(({ files }) => files.at(-1)).join(', ')}.`];

  const drafts: Draft[] = [];
  const proposed = new Set<string>();
  for (const ecosystem of found) {
    const inputs = narrowInputs(ecosystem, paths);
    for (const proposal of proposalsOf(root, ecosystem, paths, notes)) {
      const name = proposal.name
        .toLowerCase()
        .replace(/[^a-z0-9._-]+/g, '.')
        .replace(/^[._-]+/, '')
        .slice(0, 100);
      const id = proposed.has(name) ? `${ecosystem.name}.${name}` : name;
      if (id === '' || proposed.has(id)) continue;
      proposed.add(id);
      const file = `${CATALOG}/${id}.yaml`;
      if (entries.has(id) || existsSync(path.join(root, file)))
        notes.push(`Kept the entry ${id} as it is.`);
      else drafts.push({ id, file, text: manifestText(id, proposal, inputs) });
    }
  }
  return { drafts, notes };
}

export function writeDrafts(root: string, drafts: Draft[]): void {
  if (drafts.length === 0) return;
  if (!isPlainPath(root, CATALOG)) {
    throw new HubError(
      'workspace_escape',
      `${CATALOG} is a link, so nothing was written. Use --print.`,
    );
  }
  try {
    mkdirSync(path.join(root, CATALOG), { recursive: true });
    for (const { file, text } of drafts) writeFileSync(path.join(root, file), text, { flag: 'wx' });
  } catch (error) {
    throw new HubError('storage_failure', `The drafts cannot be written: ${messageOf(error)}`);
  }
}

async function filesOf(root: string, deadline: number): Promise<string[]> {
  const listed = await new Checkout(root, deadline).entries();
  if (listed?.length) return listed.sort();
  const generated = ECOSYSTEMS.flatMap((ecosystem) => ecosystem.generated).concat('.*/*');
  const globs = ['**', ...generated.map((name) => `!**/${name}`)];
  return (await listFiles({ root, globs, followsLinks: false }, deadline)).paths;
}

function proposalsOf(
  root: string,
  ecosystem: Ecosystem,
  paths: string[],
  notes: string[],
): Proposal[] {
  const file = ecosystem.files.find((name) => paths.includes(name)) as string;
  try {
    const { bytes } = readProjectFile({ root }, file, 'The file', MAX_BUILD_FILE_BYTES);
    const proposals = ecosystem.propose(bytes.toString().replace(/\r\n?/g, '\n'), paths, root);
    if (proposals.length === 0)
      notes.push(`${file} has no command that looks like a check or a build.`);
    if (proposals.length > MAX_DRAFTS)
      notes.push(`Only the first ${MAX_DRAFTS} commands of ${file} were drafted.`);
    return proposals.slice(0, MAX_DRAFTS);
  } catch (error) {
    notes.push(`${file} cannot be read: ${preview(messageOf(error), 200)}`);
    return [];
  }
}

function manifestText(id: string, { summary, command, env }: Proposal, inputs: string[]): string {
  const [program, ...argv] = command;
  const execution = {
    kind: 'cli',
    executable_ref: program,
    argv_template: argv,
    trusted_for_run: true,
    timeout_sec: TIMEOUT_SECONDS,
    env,
  };
  const document = new Document({ id, revision: 1, summary, execution, inputs });
  const template = document.getIn(['execution', 'argv_template']);
  if (isSeq(template)) template.flow = true;
  const listed = document.get('inputs');
  if (isSeq(listed) && inputs.length > 0) {
    listed.commentBefore =
      ' A pass stays proof until one of these changes. Add whatever else the command reads.';
  }
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/**
 * Globs for an ecosystem's code, and for the kinds of file that lie beside it now. Prose, the code
 * of other ecosystems and what builds leave among the sources then outdate no proof.
 */
function narrowInputs(ecosystem: Ecosystem, paths: string[]): string[] {
  const isOwn = (path: string): boolean => ecosystem.extensions.includes(extensionOf(path));
  const byFolder = new Map<string, string[]>();
  for (const path of paths) {
    const top = path.slice(0, Math.max(0, path.indexOf('/')));
    if (!byFolder.has(top)) byFolder.set(top, []);
    byFolder.get(top)?.push(path);
  }

  const { anywhere, generated } = ecosystem;
  const isListed = (path: string): boolean => !(anywhere && isOwn(path));
  const globs = anywhere ? [...anywhere] : [];
  for (const [folder, files] of byFolder) {
    if (folder === '') {
      globs.push(...files.filter((file) => !PROSE.test(file) && !ANY_CODE.test(file)));
      globs.push(...globFor('*', files.filter(isOwn).filter(isListed)));
      continue;
    }
    const isForeign = ASIDE.test(folder) || files.some((file) => ANY_CODE.test(file));
    if (isForeign && !files.some(isOwn)) continue;
    const data = files.filter((file) => isListed(file) && !/(?:^|\/)readme[^/]*$/i.test(file));
    globs.push(...globsBelow(folder, data));
  }

  const isUnlisted = (name: string): boolean =>
    !paths.some((path) => path.split('/').includes(name));
  const exclusions = generated.filter(isUnlisted).map((name) => `!**/${name}/**`);
  // With none declared, every file counts, which is at least never too few.
  const isUsable = globs.length <= MAX_GLOBS && !globs.some((glob) => /^!|\\/.test(glob));
  return isUsable ? [...globs, ...exclusions] : [];
}

function globsBelow(folder: string, files: string[]): string[] {
  // Fixtures and scripts often have no extension.
  const bare = new Set(
    files.filter((path) => !extensionOf(path)).map((path) => posix.basename(path)),
  );
  if (bare.size > MAX_BARE_NAMES) return [`${folder}/**`];
  return [...globFor(`${folder}/**/*`, files), ...[...bare].map((name) => `${folder}/**/${name}`)];
}

function globFor(stem: string, files: string[]): string[] {
  const extensions = [...new Set(files.map(extensionOf).filter(Boolean))].sort();
  if (extensions.length === 0) return [];
  return [
    extensions.length === 1 ? `${stem}.${extensions[0]}` : `${stem}.{${extensions.join(',')}}`,
  ];
}

function extensionOf(path: string): string {
  const extension = posix.extname(path).slice(1);
  return PLAIN_EXTENSION.test(extension) ? extension : '';
}
