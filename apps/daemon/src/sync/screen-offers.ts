/** Decides which of the files that the remote lacks may leave. */
import { homedir } from 'node:os';
import { nameSome } from '@repohub/core';
import type { Checkout } from '@repohub/core/git';
import type { Offer } from '@repohub/core/sync';
import { secretIn } from './secrets.ts';
import type { Outgoing } from './sync-reply.ts';
import { MAX_FILE_BYTES, tooLarge } from './take-in.ts';

const MAX_PUSH_BYTES = 32 * 1024 * 1024;

/** The person's choices, by ids. */
export interface Choices {
  allow: string[];
  skip: string[];
}

export async function screenOffers(
  offers: Iterable<Offer>,
  checkout: Checkout,
  { allow, skip }: Choices,
): Promise<Outgoing> {
  const outgoing: Outgoing = { leaving: [], held_back: [], has_more: false };
  const holdBack = (id: string, reason: string, can_be_allowed: boolean): void =>
    void outgoing.held_back.push({ id, reason, can_be_allowed });
  const citedPaths = new Map<string, string[]>();
  let bytes = 0;
  for (const offer of offers) {
    const { id, title, file, replaces, content } = offer;
    if (skip.includes(id)) continue;
    const text = `${JSON.stringify(content, null, 1)}\n`;
    const size = Buffer.byteLength(text);
    const problem = size > MAX_FILE_BYTES ? tooLarge(size) : offer.problem;
    const secret = problem || allow.includes(id) ? undefined : findSecret(content);
    if (problem) holdBack(id, `Other hubs would refuse it. ${problem}`, false);
    else if (secret) holdBack(id, secret, true);
    else {
      bytes += size;
      outgoing.has_more = bytes > MAX_PUSH_BYTES;
      if (outgoing.has_more) break;
      const hasPath = [checkout.root, homedir()].some((folder) => text.includes(`${folder}/`));
      const detail = [offer.detail, hasPath && 'names a path of this machine']
        .filter(Boolean)
        .join(', ');
      outgoing.leaving.push({ id, title, detail, file, text, replaces });
      if (!allow.includes(id)) citedPaths.set(file, offer.citedPaths);
    }
  }

  const ignored = await ignoredAmong(checkout, [...new Set([...citedPaths.values()].flat())]);
  outgoing.leaving = outgoing.leaving.filter(({ id, file }) => {
    const unshared = citedPaths.get(file)?.filter((path) => ignored.has(path)) ?? [];
    if (unshared.length > 0)
      holdBack(id, `It cites ${nameSome(unshared)}, which Git ignores.`, true);
    return unshared.length === 0;
  });
  return outgoing;
}

/** Git answers for none if one path lies in a submodule or behind a link, so a list that fails is halved. */
async function ignoredAmong(checkout: Checkout, paths: string[]): Promise<Set<string>> {
  checkout.problem = undefined;
  const ignored = paths.length > 0 ? await checkout.ignoredAmong(paths) : [];
  if (!checkout.problem || paths.length === 1) return new Set(ignored);
  const middle = paths.length >> 1;
  const first = await ignoredAmong(checkout, paths.slice(0, middle));
  return new Set([...first, ...(await ignoredAmong(checkout, paths.slice(middle)))]);
}

/** Says where the first secret is, and what it looks like. */
function findSecret(value: unknown, field = ''): string | undefined {
  if (typeof value === 'string') {
    const what = secretIn(value);
    return what && `Its ${field} has what looks like ${what}.`;
  }
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    const name = key === 'cited' ? 'cited code' : key;
    const found = findSecret(inner, Array.isArray(value) ? field : name);
    if (found) return found;
  }
  return undefined;
}
