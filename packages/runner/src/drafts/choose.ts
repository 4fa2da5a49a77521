/** Decides which proposals become entries, and under which ids. */

import { posix } from 'node:path';
import { MAIN_NAMES, type Proposal } from './ecosystem.ts';
import { ECOSYSTEMS } from './ecosystems/ecosystems.ts';
import { type Build, depthOf, type Survey } from './survey.ts';

/** Past this many entries, only tests are drafted without `--all`. */
const FEW = 8;
const MAX_ID_PART_LENGTH = 40;
/** Benchmarks and the data of tests. A folder such as `test/unit` may still be a suite of its own. */
const SIDE_FOLDER = /(?:^|\/)(?:(?:tests?|__tests__|spec)\/[^/]+\/|bench(?:marks?)?(?:\/|$))/;

interface Candidate {
  build: Build;
  proposal: Proposal;
}

export interface Choice extends Candidate {
  id: string;
  /** The others are drafted only with `--all`. */
  isMain: boolean;
}

/** The most useful come first. An id does not depend on `--all`. */
export function chooseEntries({ builds, paths }: Survey): Choice[] {
  const candidates = byImportance(builds, paths);
  const choices = new Map<string, Choice>();
  let mainCount = 0;
  for (const candidate of candidates) {
    const isMainTest = choices.size === 0 && candidate.proposal.name === 'test';
    const id = isMainTest ? 'test' : idsFor(candidate).find((free) => !choices.has(free));
    if (!id) continue;
    const { name } = candidate.proposal;
    const hasRoom = name === 'test' || (MAIN_NAMES.includes(name) && mainCount < FEW);
    const isOwn = !SIDE_FOLDER.test(candidate.build.folder.path);
    const isMain = isMainTest || (hasRoom && isOwn && !isRedundant(candidate, builds));
    if (isMain) mainCount++;
    choices.set(id, { ...candidate, id, isMain });
  }
  return [...choices.values()];
}

function byImportance(builds: Build[], paths: string[]): Candidate[] {
  const allSources = paths.filter((path) => ECOSYSTEMS.some(({ sources }) => sources.test(path)));
  const ranked = builds.flatMap((build) => {
    const { ecosystem, folder, proposals } = build;
    const size = folder.paths.filter((path) => ecosystem.sources.test(path)).length;
    const isCentral = depthOf(folder) === 0 || size > allSources.length / 2;
    return proposals.map((proposal) => {
      const place = MAIN_NAMES.indexOf(proposal.name);
      const givesResults = proposal.testRunner !== undefined;
      const ranks = [
        SIDE_FOLDER.test(folder.path),
        proposal.name !== 'test',
        place < 0,
        !(givesResults && isCentral),
        depthOf(folder) > 0,
        place,
        !givesResults,
        ecosystem.wrapsOthers === true,
        depthOf(folder),
        -size,
      ];
      return { build, proposal, ranks: ranks.map(Number) };
    });
  });
  const compare = (left: number[], right: number[]): number =>
    left.map((rank, at) => rank - (right[at] ?? 0)).find(Boolean) ?? 0;
  return ranked.sort((left, right) => compare(left.ranks, right.ranks));
}

/** Another entry does the same: that of its workspace, or that of the tool which it calls. */
function isRedundant({ build, proposal }: Candidate, builds: Build[]): boolean {
  const doesTheSame = ({ proposals }: Build): boolean =>
    proposals.some(
      ({ name, testRunner }) => name === proposal.name && (testRunner || !proposal.testRunner),
    );
  if (build.coveredBy.some(doesTheSame)) return true;
  if (!build.ecosystem.wrapsOthers) return false;
  const beside = builds.filter(
    (other) => other !== build && other.folder.path === build.folder.path,
  );
  return beside.some(doesTheSame);
}

/** The shortest comes first. */
function idsFor({ build: { ecosystem, folder }, proposal }: Candidate): string[] {
  const places = folder.path === '.' ? [''] : [posix.basename(folder.path), folder.path];
  const owners = ['', ecosystem.name];
  return owners
    .flatMap((owner) => places.map((place) => [place, owner, proposal.name]))
    .map((parts) => parts.map(idPart).filter(Boolean).join('.'));
}

function idPart(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^a-z0-9._-]+/g, '.')
    .slice(0, MAX_ID_PART_LENGTH)
    .replace(/^[._-]+|\.+$/g, '');
}
