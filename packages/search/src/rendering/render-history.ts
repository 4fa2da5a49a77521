import { nameSome, plural, printable } from '@repohub/core';
import type { SearchItem, SearchReply } from '../tools/search-reply.ts';

const SHORT_HASH_LENGTH = 12;

/** A line for each commit, and under it what matched. Each ref can be given to `data_query` as it is. */
export function renderHistory({
  items,
  counts,
  status,
  metadata: { commits },
}: SearchReply): string[] {
  const lines = items.flatMap((item, at) => {
    const { revision, project, date = '', author = '', subject } = item;
    const isSameCommit = items[at - 1]?.revision === revision && items[at - 1]?.project === project;
    const place = project ? `${project} ` : '';
    const commit = shorten(`git:${revision}`);
    const heading = `${place}${commit} ${date.slice(0, 10)} ${printable(author)}: ${subject}`;
    return [...(isSameCommit ? [] : [heading]), ...renderMatch(item)];
  });
  if (status === 'unsupported') return lines;
  const hits = plural(counts.matched ?? 0, 'hit');
  const totals = `${hits} in ${commits?.matched} of ${plural(commits?.read ?? 0, 'commit')}.`;
  return [...lines, status === 'partial' ? `Partial: at least ${totals}` : totals];
}

function renderMatch({
  channel,
  text,
  subject,
  source_ref,
  line,
  change,
  count,
  also_in,
}: SearchItem): string[] {
  if (channel === 'commit') return text === subject ? [] : [`  message: ${text}`];
  const others = also_in ? `, also in ${nameSome(also_in)}` : '';
  const more = count ? ` (${count} matches${others})` : '';
  const ref = printable(shorten(source_ref));
  if (channel === 'diff') return [`  ${change} at line ${line} of ${ref}${more}: ${text}`];
  return [`  ${change} ${ref}${change === 'renamed' ? ` (${text})` : ''}${more}`];
}

function shorten(ref: string): string {
  return ref.replace(
    /^git:([0-9a-f]+)/,
    (_, hash: string) => `git:${hash.slice(0, SHORT_HASH_LENGTH)}`,
  );
}
