/** The hub's share in a sync, in the backup thread. It reads what was fetched, and never calls a remote. */
import type { Project } from '@repohub/core';
import { Checkout } from '@repohub/core/git';
import type { Offer } from '@repohub/core/sync';
import type { BackupContext } from '../backup/backup-context.ts';
import { type Choices, screenOffers } from './screen-offers.ts';
import type { Incoming, Outgoing } from './sync-reply.ts';
import { takeIn } from './take-in.ts';

const TIME_LIMIT_MS = 10 * 60_000;

export interface ExchangeJob {
  project: Project;
  /** Absent while the remote has nothing. */
  commit?: string;
  /** Absent if nothing is to leave. */
  sending?: Choices & { author: string };
}

export async function exchange(
  { database, stateDirectory, parts }: BackupContext,
  { project, commit, sending }: ExchangeJob,
): Promise<Incoming & Outgoing> {
  const checkout = new Checkout(project.root, Date.now() + TIME_LIMIT_MS);
  const context = { database, project, stateDirectory };
  const exchanges = new Map(
    parts.flatMap(({ sync }) => (sync ? [[sync.prefix, sync.open(context)]] : [])),
  );
  const incoming = commit
    ? await takeIn(database, checkout, commit, exchanges)
    : { arrived: [], refused: [], refused_count: 0 };

  function* offers(): Generator<Offer> {
    if (sending) for (const each of exchanges.values()) yield* each.offers(sending.author);
  }
  // One read transaction shows a memo that is being made private either before that or after.
  database.$client.exec('BEGIN');
  return {
    ...incoming,
    ...(await screenOffers(offers(), checkout, sending ?? { allow: [], skip: [] })),
  };
}
