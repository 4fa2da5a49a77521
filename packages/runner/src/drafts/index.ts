/** Drafts catalog entries from a project's build files. It runs nothing, and replaces nothing. */

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { HubError, messageOf, nameSome, printable } from '@repohub/core';
import { isPlainPath, statIfPresent } from '@repohub/core/files';
import { Document, isSeq } from 'yaml';
import { Catalog } from '../catalog/catalog.ts';
import { findProgram } from '../checks/programs.ts';
import { type Choice, chooseEntries } from './choose.ts';
import { ECOSYSTEMS } from './ecosystems/ecosystems.ts';
import { draftInputs } from './inputs.ts';
import { type Survey, surveyProject } from './survey.ts';

const CATALOG = 'catalog';
const TIME_LIMIT_MS = 60_000;
const MAX_DRAFTS = 50;
const TIMEOUT_SECONDS = 900;

export interface Draft {
  id: string;
  file: string;
  text: string;
  /** As people read it. */
  command: string;
  test_runner?: string;
}

export async function draftCatalog(
  root: string,
  { wantsAll }: { wantsAll: boolean },
): Promise<{ drafts: Draft[]; notes: string[]; hasEntries: boolean }> {
  if (!statIfPresent(root)?.isDirectory())
    throw new HubError('source_not_found', `${root} is not a folder.`);
  const deadline = Date.now() + TIME_LIMIT_MS;
  const survey = await surveyProject(root, deadline);
  const { entries } = await new Catalog().read({ root, catalogRoots: [CATALOG] }, deadline);
  const exists = ({ id }: Choice): boolean =>
    entries.has(id) || existsSync(path.join(root, fileOf(id)));

  const choices = chooseEntries(survey);
  // A project whose tasks all have other names would otherwise get nothing.
  const takesAll = wantsAll || !choices.some(({ isMain }) => isMain);
  const wanted = choices.filter(({ isMain }) => isMain || takesAll);
  const fresh = wanted.filter((choice) => !exists(choice)).slice(0, MAX_DRAFTS);
  const left = choices.filter((choice) => !exists(choice) && !fresh.includes(choice));
  const notes = [
    ...survey.notes,
    ...(choices.length === 0 && survey.notes.length === 0 ? [whyNothing(root, survey)] : []),
    ...wanted.filter(exists).map(({ id }) => `Kept the entry ${id} as it is.`),
    ...fresh.flatMap(notesOn),
    ...(left.length > 0
      ? [`catalog init --all drafts ${nameSome(left.map(({ id }) => id))}.`]
      : []),
  ];
  const inputs = draftInputs(survey);
  const drafts = fresh.map((choice) => draftOf(choice, inputs));
  return { drafts, notes: [...new Set(notes)], hasEntries: entries.size > 0 };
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

function fileOf(id: string): string {
  return `${CATALOG}/${id}.yaml`;
}

function whyNothing(root: string, { builds }: Survey): string {
  const found = builds.map(({ folder }) => path.join(folder.path, folder.buildFile));
  if (found.length > 0) return `No command in ${nameSome(found)} looks like a check or a build.`;
  return `${root} has none of ${ECOSYSTEMS.map(({ buildFiles }) => buildFiles[0]).join(', ')}.`;
}

function notesOn({ id, build: { folder }, proposal }: Choice): string[] {
  const notes = [...(proposal.notes ?? [])];
  const ref = folder.programRef(proposal.command[0]);
  const program = findProgram(ref, folder.root, process.env.PATH ?? '');
  if ('problem' in program) {
    const isOnPath = !ref.includes('/');
    notes.unshift(
      isOnPath ? `${printable(ref)} is not on your PATH. Install it.` : program.problem,
    );
  }
  if (proposal.name === 'test' && !proposal.testRunner) {
    notes.push(
      `No test runner that the hub knows is behind ${id}, so it gives only an exit status, and takes no target or filter.`,
    );
  }
  return notes;
}

function draftOf({ id, build: { folder }, proposal }: Choice, inputs: string[]): Draft {
  const { summary, command, env, testRunner: test_runner } = proposal;
  const [program, ...argv] = command;
  const cwd = folder.path === '.' ? undefined : folder.path;
  const execution = {
    kind: 'cli',
    executable_ref: folder.programRef(program),
    argv_template: argv,
    // A manifest's `repository` means the project's top.
    cwd: cwd === 'repository' ? './repository' : cwd,
    test_runner,
    trusted_for_run: true,
    timeout_sec: TIMEOUT_SECONDS,
    env: env?.length ? env : undefined,
  };
  const place = cwd ? ` (in ${cwd})` : '';
  const document = new Document({ id, revision: 1, summary: summary + place, execution, inputs });
  const template = document.getIn(['execution', 'argv_template']);
  if (isSeq(template)) template.flow = true;
  const listed = document.get('inputs');
  if (isSeq(listed) && inputs.length > 0)
    listed.commentBefore = ' Every file that Git does not ignore is an input, but for these.';
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return { id, file: fileOf(id), text, command: command.join(' ') + place, test_runner };
}
