import { quoted } from './quoting.ts';
import type { AccessReply, Duration, Grant } from './requests.ts';

export const DURATION_TITLES: Record<Duration, string> = {
  once: 'Once',
  session: 'For this agent session',
  until_changed: 'Until the manifest changes',
};

export function renderAccess({ status, grants, requests = [] }: AccessReply): string {
  const lines =
    grants.length > 0 ? grants.map(renderGrant) : ['No grants. A run will ask the person.'];
  const waiting = requests.map(
    ({ id, capability_id, path }) =>
      `${path ? quoted(path) : capability_id} waits for the person to run: repohub approve ${id}`,
  );
  return [...(status === 'ok' ? [] : [status]), ...lines, ...waiting].join('\n');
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
