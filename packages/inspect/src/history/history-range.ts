/** Turns what a caller says of revisions and dates into arguments that hold only hashes and numbers. */
import { HubError } from '@repohub/core';
import type { Checkout } from '@repohub/core/git';

const DAY_SECONDS = 86_400;
const SECONDS: Record<string, number> = {
  minute: 60,
  hour: 3600,
  day: DAY_SECONDS,
  week: 7 * DAY_SECONDS,
  month: 30 * DAY_SECONDS,
  year: 365 * DAY_SECONDS,
};
const AGO = /^(\d{1,4})[ .](minute|hour|day|week|month|year)s?(?:[ .]ago)?$/i;
const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/i;

/** One revision, `old..new` or `one...other`. */
export async function rangeOf(checkout: Checkout, given: string): Promise<string> {
  const [, before, dots, after] = /^(.*?)(\.\.\.?)(.*)$/s.exec(given) ?? [];
  const commitOf = async (revision: string): Promise<string> => {
    const commit = await checkout.commitOf(revision || 'HEAD');
    if (commit) return commit;
    const message = `revision ${JSON.stringify(revision)} names no commit. Give a branch, a tag, a hash, or a range such as v1..HEAD.`;
    throw new HubError('invalid_argument', message);
  };
  return dots
    ? `${await commitOf(before ?? '')}${dots}${await commitOf(after ?? '')}`
    : commitOf(given);
}

/** Dates are parsed here, because Git takes any text, even a mistake, for some date. */
export function dateOptions({ since, until }: { since?: string; until?: string }): string[] {
  return [
    ...(since ? [`--max-age=${secondsOf(since, 'since', '00:00:00')}`] : []),
    ...(until ? [`--min-age=${secondsOf(until, 'until', '23:59:59')}`] : []),
  ];
}

function secondsOf(given: string, field: string, usualTime: string): number {
  const text = given.trim().replace(/^yesterday$/i, '1 day ago');
  const [, count, unit = ''] = AGO.exec(text) ?? [];
  const [, day, time = usualTime, zone = 'Z'] = MOMENT.exec(text) ?? [];
  // Date.parse takes 30 February for a day in March.
  const isDay = day !== undefined && new Date(day).toJSON()?.startsWith(day);
  const ago = Date.now() / 1000 - Number(count) * (SECONDS[unit.toLowerCase()] ?? 0);
  const seconds = isDay ? Date.parse(`${day}T${time}${zone}`) / 1000 : ago;
  if (!Number.isNaN(seconds)) return Math.max(0, Math.floor(seconds));
  const message = `${field} ${JSON.stringify(given)} is no date. Write 2026-01-31, 2026-01-31T09:00:00+01:00 or "2 weeks ago".`;
  throw new HubError('invalid_argument', message);
}
