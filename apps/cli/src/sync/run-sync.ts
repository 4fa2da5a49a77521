/**
 * Fetch, merge, ask, push. This side remembers nothing: each round compares the hub with the remote
 * anew, so whatever ends one early leaves the rest for the next.
 */
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { HubError, plural, printable } from '@repohub/core';
import { foldArrivals, renderArrival, syncPlaceOf } from '@repohub/core/sync';
import type { Departure, Incoming, Outgoing } from '@repohub/daemon/client';
import { type CommonOptions, projectName } from '../command-parts.ts';
import { type HubAdmin, withHub } from '../hub-client.ts';
import { print, printResult, remark } from '../output.ts';
import { writeSyncMark } from './ask-remote.ts';
import { GitRemote } from './git-remote.ts';

const MAX_PUSHES = 8;
const MAX_PAUSE_MS = 250;
const MAX_LISTED_ARRIVALS = 30;

export interface SyncOptions extends CommonOptions {
  project?: string;
  yes?: boolean;
  fetchOnly?: boolean;
  skip?: string[];
  allow?: string[];
  verify: boolean;
}

type Named = Pick<Departure, 'id' | 'title' | 'detail'>;

export interface SyncReport extends Incoming, Omit<Outgoing, 'leaving'> {
  project: string;
  remote: string;
  sent: Named[];
  /** What would leave, and was not agreed to. */
  unsent: Named[];
}

export async function runSync(options: SyncOptions, remoteName: string | undefined): Promise<void> {
  const report = await withHub(options, false, (hub) => sync(hub, options, remoteName));
  if (report.held_back.length + report.refused_count > 0) process.exitCode = 1;
  printResult(options, report, describeEnd(report, options));
}

async function sync(hub: HubAdmin, options: SyncOptions, remoteName?: string): Promise<SyncReport> {
  const { alias: project, root } = await hub.admin('sync.locate', {
    project: projectName(options.project),
  });
  const place = syncPlaceOf(root);
  if (!place)
    throw new HubError(
      'unsupported_operation',
      `${project} is in no Git repository. Use repohub memory export.`,
    );
  const remote = await GitRemote.open(root, place.ref, remoteName);
  const { allow = [], skip = [] } = options;
  const sending = options.fetchOnly ? undefined : { author: await remote.author(), allow, skip };
  const tell = (lines: string[]): void => {
    if (lines.length > 0 && !options.json) print(lines.join('\n'));
  };

  let commit = await remote.fetch();
  let arrived: Incoming['arrived'] = [];
  let agreed: Set<string> | undefined;
  for (let attempt = 1; ; attempt++) {
    const { leaving, ...round } = await hub.admin('sync.exchange', {
      project: root,
      commit,
      sending,
    });
    writeSyncMark(place, { merged: commit, askedAt: Date.now() });
    arrived = foldArrivals([...arrived, ...round.arrived]);
    tell(describeArrivals(round.arrived));
    if (!agreed) {
      tell(describeLeftOut(round));
      if (leaving.length > 0)
        tell([
          `To send to ${remote.name} (${printable(await remote.address())}):`,
          ...leaving.map(describeDeparture),
        ]);
      const isAgreed =
        leaving.length > 0 && (options.yes || (!options.json && (await askToSend())));
      agreed = new Set(isAgreed ? leaving.map(({ file }) => file) : []);
    }

    // A file's name stands for its content, so nothing leaves that the person was not shown.
    const sent = leaving.filter(({ file }) => agreed?.has(file));
    const unsent = leaving.filter(({ file }) => !agreed?.has(file));
    const report = {
      project,
      remote: remote.name,
      ...round,
      arrived,
      sent: sent.map(nameOf),
      unsent: unsent.map(nameOf),
    };
    if (sent.length === 0) return report;
    const next = await remote.commit(commit, sent);
    try {
      await remote.push(next, options.verify);
      writeSyncMark(place, { merged: next, askedAt: Date.now() });
      return report;
    } catch (error) {
      await sleep(Math.random() * MAX_PAUSE_MS * attempt);
      const before = commit;
      commit = await remote.fetch().catch(() => before);
      // Only a push that lost a race is worth repeating.
      if (commit === before || attempt === MAX_PUSHES) throw error;
      if (commit === next) return report;
    }
  }
}

async function askToSend(): Promise<boolean> {
  const reader = createInterface({ input: process.stdin });
  process.stderr.write('Everyone who can read the repository can read these. Send them? [y/N] ');
  const answer = String((await reader[Symbol.asyncIterator]().next()).value ?? '').trim();
  reader.close();
  if (!process.stdin.isTTY) remark(answer);
  return /^y(?:es)?$/i.test(answer);
}

function nameOf({ id, title, detail }: Departure): Named {
  return { id, title, detail };
}

function describeDeparture({ id, title, detail }: Named): string {
  return `  ${id}: ${title}${detail && ` (${detail})`}`;
}

/** A first sync can bring thousands, so only those with a note are always listed. */
function describeArrivals(arrived: Incoming['arrived']): string[] {
  if (arrived.length === 0) return [];
  const listed = arrived.filter(({ notes }, at) => at < MAX_LISTED_ARRIVALS || notes.length > 0);
  const rest = arrived.length - listed.length;
  return [
    'Arrived:',
    ...listed.flatMap(renderArrival),
    ...(rest > 0 ? [`  and ${rest} more`] : []),
  ];
}

function describeLeftOut({
  refused,
  refused_count,
  held_back,
}: Incoming & Pick<Outgoing, 'held_back'>): string[] {
  const rest = refused_count - refused.length;
  return [
    ...refused.map(({ file, reason }) => `Refused the remote's ${JSON.stringify(file)}. ${reason}`),
    ...(rest > 0 ? [`Refused ${plural(rest, 'more file')}.`] : []),
    ...held_back.map(
      ({ id, reason, can_be_allowed }) =>
        `Held back ${id}. ${reason}${can_be_allowed ? ` If that may leave, pass --allow ${id}` : ''}`,
    ),
  ];
}

function describeEnd(
  { arrived, sent, unsent, has_more, remote }: SyncReport,
  { fetchOnly }: SyncOptions,
): string {
  const conflicts = arrived.filter(({ outcome }) => outcome === 'conflict').length;
  return [
    `Took ${arrived.length} from ${remote}${conflicts > 0 ? `, ${conflicts} in conflict` : ''}`,
    fetchOnly ? '.' : `, and sent ${sent.length}.`,
    unsent.length > 0
      ? ` Left ${unsent.length} unsent: sync again and answer y, or pass --yes.`
      : '',
    has_more ? ' There is more than one push holds, so sync again.' : '',
  ].join('');
}
