/** What a plan's files are compared with: its base, and on top of that what others' commits brought in. */

import { HubError } from '@repohub/core';
import { type Blob, type Checkout, Commits } from '@repohub/core/git';
import type { Base } from '../rules/events.ts';
import { arrivalsSince } from './arrivals.ts';

/** One file in the baseline. Where the base and an arrival both changed it, the arrival is a patch. */
export interface Version {
  blob: Blob | undefined;
  patches: [from: Blob, to: Blob][];
}

export interface Baseline {
  head: string;
  /** The files that `HEAD` has otherwise. Every other file is as `HEAD` has it. */
  versions: Map<string, Version>;
  broughtIn: Set<string>;
}

export function answered<Answer>(answer: Answer | undefined, checkout: Checkout): Answer {
  if (answer !== undefined) return answer;
  throw new HubError('source_not_found', checkout.problem ?? 'Git has no such commit here.');
}

/** `isExact` takes the base as it is, for one that is already a merge base. */
export async function baselineOf(
  checkout: Checkout,
  base: Base & { commit: string },
  isExact: boolean,
  ownPaths?: string[],
): Promise<Baseline> {
  const commits = new Commits(checkout);
  const [head, mergeHead] = await Promise.all([checkout.head(), checkout.commitOf('MERGE_HEAD')]);
  const tip = answered(head, checkout);
  const isShared = ownPaths !== undefined;
  const arrivals = isExact
    ? []
    : await arrivalsSince(commits, { ...base, isShared }, tip, mergeHead);
  const pathsBetween = async (from: string, to: string): Promise<string[]> =>
    from === to
      ? []
      : answered(await checkout.differencesBetween(from, to), checkout).map(({ path }) => path);
  const blobsIn = async (
    places: { commit: string; path: string }[],
  ): Promise<(Blob | undefined)[]> => answered(await commits.blobsAt(places), checkout);
  const blobsAt = (commit: string, paths: string[]): Promise<(Blob | undefined)[]> =>
    blobsIn(paths.map((path) => ({ commit, path })));

  const isOwn = new Set(ownPaths);
  const touchedBy = await Promise.all(arrivals.map(({ from, to }) => pathsBetween(from, to)));
  const brought = touchedBy.map((paths) => paths.filter((path) => !isOwn.has(path)));
  const paths = [...new Set([...(await pathsBetween(base.commit, tip)), ...brought.flat()])];
  const [inBase, inHead] = await Promise.all([blobsAt(base.commit, paths), blobsAt(tip, paths)]);
  const versions = new Map<string, Version>(
    paths.map((path, at) => [path, { blob: inBase[at], patches: [] }]),
  );
  const steps = arrivals.flatMap((arrival, at) =>
    (brought[at] ?? []).map((path) => ({ ...arrival, path })),
  );
  const [olds, news] = await Promise.all([
    blobsIn(steps.map(({ from, path }) => ({ commit: from, path }))),
    blobsIn(steps.map(({ to, path }) => ({ commit: to, path }))),
  ]);
  steps.forEach(({ path }, at) => {
    takeIn(versions.get(path) as Version, olds[at], news[at]);
  });
  paths.forEach((path, at) => {
    const { blob, patches } = versions.get(path) as Version;
    if (patches.length === 0 && blob?.id === inHead[at]?.id) versions.delete(path);
  });
  return { head: tip, versions, broughtIn: new Set(brought.flat()) };
}

function takeIn(version: Version, from: Blob | undefined, to: Blob | undefined): void {
  const isAsItWas = version.patches.length === 0 && version.blob?.id === from?.id;
  if (isAsItWas || !to) Object.assign(version, { blob: to, patches: [] });
  else if (from && version.blob?.id !== to.id) version.patches.push([from, to]);
}
