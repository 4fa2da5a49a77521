import { quoted } from './quoting.ts';
import type { AccessReply, ApprovalRequest, Duration, Grant, Refusal } from './requests.ts';

export const DURATION_TITLES: Record<Duration, string> = {
  once: 'Once',
  session: 'For this agent session',
  until_changed: 'Until the manifest changes',
};

/** What an agent is told in place of an approval. */
export function renderRefusal(
  { capability_id, path }: Pick<ApprovalRequest, 'capability_id' | 'path'>,
  { reason, until }: Refusal,
): string {
  const subject = path ? `read ${JSON.stringify(path)}` : `run ${capability_id}`;
  const why = reason ? `Their reason: ${JSON.stringify(reason)}.` : 'They gave no reason.';
  return (
    `The person declined: they refused to let you ${subject}. ${why} ` +
    `Do not ask again or try another way; the hub will not ask them before ${until}. ` +
    'Go on without it, and tell them what that leaves undone.'
  );
}

export function renderAccess({
  status,
  grants,
  requests = [],
  refusals = [],
}: AccessReply): string {
  const none = refusals.length > 0 ? 'No grants.' : 'No grants. A run will ask the person.';
  const lines = grants.length > 0 ? grants.map(renderGrant) : [none];
  const refused = refusals.map((each) => renderRefusal(each, each));
  const waiting = requests.map(
    ({ id, capability_id, path }) =>
      `${path ? quoted(path) : capability_id} waits for the person to run: repohub approve ${id}`,
  );
  return [...(status === 'ok' ? [] : [status]), ...lines, ...waiting, ...refused].join('\n');
}

function renderGrant({
  id,
  kind,
  capability_id,
  path,
  duration,
  revocable,
  outdated,
}: Grant): string {
  const notes = [
    duration,
    !revocable && 'not revocable',
    outdated && 'for another version of the manifest',
  ];
  const subject = [kind, capability_id, path && quoted(path)].filter(Boolean).join(' ');
  return `${id} ${subject} (${notes.filter(Boolean).join(', ')})`;
}
