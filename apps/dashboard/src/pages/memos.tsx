import type { AnchorReport, RecordItem } from '@repohub/records';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Input, useLive } from '../hub.ts';
import {
  Badge,
  Diff,
  Empty,
  Heading,
  Loaded,
  type PageProps,
  ProjectChoice,
  Warnings,
  When,
} from '../parts.tsx';
import { submitTo } from '../route.ts';

const PAGE_LENGTH = 50;
const MAX_SHOWN = 500;
const INTERVAL_MS = 2000;

export function MemosPage({ params, session: { projects } }: PageProps): JSX.Element {
  const { project = projects[0], q = '', stale } = params;
  return (
    <>
      <Heading title="Memos">
        What agents have noted. A memo goes stale when the code that it cites changes.
      </Heading>
      <form class="filters" onSubmit={submitTo('memos')} onChange={submitTo('memos')}>
        <ProjectChoice projects={projects} chosen={project} />
        <input
          type="search"
          name="q"
          defaultValue={q}
          aria-label="Words in memos"
          placeholder="Words in memos"
        />
        <label>
          <input type="checkbox" name="stale" checked={Boolean(stale)} /> Only stale
        </label>
      </form>
      {project && <MemoList project={project} query={q} freshness={stale ? 'stale' : undefined} />}
    </>
  );
}

function MemoList(filter: Omit<Input<'memos'>, 'limit'>): JSX.Element {
  const [limit, setLimit] = useState(PAGE_LENGTH);
  return (
    <Loaded live={useLive('memos', { ...filter, limit }, INTERVAL_MS)}>
      {({ items, warnings, next_cursor, status }) => (
        <>
          {status !== 'ok' && <Warnings warnings={warnings} />}
          {items.length === 0 && <Empty>No memo fits.</Empty>}
          {items.map((memo) => (
            <Memo key={memo.id} memo={memo} />
          ))}
          {next_cursor && limit < MAX_SHOWN && (
            <button type="button" class="button" onClick={() => setLimit(limit + PAGE_LENGTH)}>
              Show more
            </button>
          )}
          {next_cursor && limit >= MAX_SHOWN && (
            <Empty>There are more. Narrow them with some words.</Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

function Memo({ memo }: { memo: RecordItem }): JSX.Element {
  const { id, payload = {}, freshness = 'unanchored', anchors = [], updated_at, source } = memo;
  // A restored memo can hold anything.
  const field = (name: string): string => (typeof payload[name] === 'string' ? payload[name] : '');
  const kind = field('memo_kind').replace('_', ' ');
  const origin = source === 'user_asserted' ? 'said by a person' : 'noted by an agent';
  return (
    <article class="card">
      <header>
        <h2>{field('title') || field('topic_key') || id}</h2>
        {memo.other_branch ? (
          <span class="muted">on branch {memo.other_branch}</span>
        ) : (
          <Badge state={freshness} />
        )}
      </header>
      <p class="prose">{field('content') || JSON.stringify(payload.host ?? '')}</p>
      {anchors.map((anchor) => (
        <Anchor key={anchor.anchor} {...anchor} />
      ))}
      <span class="muted">
        {kind} · {memo.author ? `imported from ${memo.author}` : origin} ·{' '}
        {memo.conflicts_with && `in conflict with revision ${memo.conflicts_with.join(', ')} · `}
        {updated_at && <When time={updated_at} />}
      </span>
    </article>
  );
}

function Anchor({ anchor, status, now, diff, note }: AnchorReport): JSX.Element {
  return (
    <>
      <p>
        <code>{anchor}</code>{' '}
        <span class="muted">
          {status}
          {now && `, now at ${now}`}
          {note && ` (${note})`}
        </span>
      </p>
      {diff && <Diff lines={diff.split('\n')} />}
    </>
  );
}
