/** The clauses that say what changed. */
import { preview } from '@repohub/core';

const MAX_QUOTED = 70;
const LEAD_IN = 20;

export function quoted(text: string): string {
  return preview(oneLine(text), MAX_QUOTED);
}

/** Long texts are quoted from just before their first difference, so that it shows. */
export function became(before: string, after: string): string {
  const [old, now] = [oneLine(before), oneLine(after)];
  if (old === now) return 'its white space changed';
  let same = 0;
  while (old[same] === now[same]) same++;
  const isLong = Math.max(old.length, now.length) > MAX_QUOTED && same > LEAD_IN;
  const shown = (text: string): string => quoted(isLong ? `…${text.slice(same - LEAD_IN)}` : text);
  return `${shown(old) || 'nothing'} became ${shown(now) || 'nothing'}`;
}

export function withMore(clause: string, total: number): string {
  return total > 1 ? `${clause} (and ${total - 1} more)` : clause;
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
