import type { AnchorReport, BrowsedMemo } from '@repohub/records';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useRemembered } from '../history.ts';
import { ask, useLive } from '../hub.ts';
import { ActionButton } from '../parts/actions.tsx';
import { Badge } from '../parts/badge.tsx';
import { Diff } from '../parts/code.tsx';
import { Filters, Pager, ProjectChoice, Switch, sliceFor } from '../parts/filters.tsx';
import { Facts, Heading, When } from '../parts/layout.tsx';
import { Empty, Loaded, Notice, Warnings } from '../parts/notices.tsx';
import { linkTo, linkToLocation, type PageProps } from '../route.ts';

const PAGE_LENGTH = 25;
const POLLING = { intervalMs: 2000 };
const FOLDED_LENGTH = 1200;

export function MemosPage({ params, session }: PageProps): JSX.Element {
  const { project, q: query = '', stale } = params;
  const slice = sliceFor(params, PAGE_LENGTH);
  const live = useLive('memos', { project, query, isOnlyStale: Boolean(stale), ...slice }, POLLING);
  return (
    <>
      <Heading title="Memos">
        What agents have noted. A memo goes stale when the code that it cites changes.
      </Heading>
      <Filters page="memos" params={params}>
        <input
          type="search"
          name="q"
          aria-label="Words in memos"
          placeholder="Words in memos, or an id"
        />
        <ProjectChoice projects={session.projects} />
        <Switch name="stale">Only stale</Switch>
      </Filters>
      <Loaded live={live}>
        {({ memos, total, isPartial }) => (
          <>
            {isPartial && (
              <Notice tone="doubtful">
                More memos fit than are listed. Narrow them with some words.
              </Notice>
            )}
            {total === 0 && (
              <Empty>
                {query || stale
                  ? 'No memo fits. Try other words, or fewer filters.'
                  : 'There is no memo yet. Ask an agent to note a decision, or what it tried in vain, with repohub.'}
              </Empty>
            )}
            {/* A memo that has changed or moved is drawn anew, so its buttons wait before they take a click. */}
            {memos.map((memo, at) => (
              <Memo
                key={`${at} ${memo.id} ${memo.revision} ${memo.anchorsKey}`}
                memo={memo}
                mayWrite={session.may_write_memos}
              />
            ))}
            <Pager page="memos" params={params} slice={slice} shown={memos.length} total={total} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Memo({ memo, mayWrite }: { memo: BrowsedMemo; mayWrite: boolean }): JSX.Element {
  const {
    id,
    project,
    payload = {},
    anchors = [],
    updated_at,
    source,
    other_branch,
    superseded_by,
  } = memo;
  // A restored memo can hold anything.
  const field = (name: string): string => (typeof payload[name] === 'string' ? payload[name] : '');
  const isRetired = memo.validity === 'superseded';
  const origin = source === 'user_asserted' ? 'said by a person' : 'noted by an agent';
  return (
    <article class="card memo">
      <header>
        <h2>{field('title') || field('topic_key') || id}</h2>
        {other_branch && !isRetired ? (
          <Badge state="elsewhere">on branch {other_branch}</Badge>
        ) : (
          <Badge state={isRetired ? 'retired' : (memo.freshness ?? 'unanchored')} />
        )}
      </header>
      <Warnings
        warnings={memo.warnings.map(({ message }) => ({ message: message.replace(id, 'It') }))}
      />
      <Content id={id} text={field('content') || JSON.stringify(payload.host ?? '')} />
      {anchors.map((anchor) => (
        <Anchor key={anchor.anchor} project={project} {...anchor} />
      ))}
      <Facts
        facts={[
          ['Summary', field('summary')],
          ['Topic', field('topic_key')],
          ['Scope', field('scope')],
          ['Configuration', field('configuration')],
          [
            'As of',
            field('as_of') && `${field('as_of')} (${field('temporal_kind').replace('_', ' ')})`,
          ],
          ['Wrong if', field('invalidation_condition')],
          ['Evidence', memo.evidence_refs?.join(', ')],
          [
            'In conflict',
            memo.conflicts_with &&
              `with revision ${memo.conflicts_with.join(', ')}, written on another hub`,
          ],
          [
            'Replaced by',
            superseded_by && <a href={linkTo('memos', { q: superseded_by })}>{superseded_by}</a>,
          ],
        ]}
      />
      <p class="muted">
        {project} · {field('memo_kind').replace('_', ' ')} ·{' '}
        {memo.author ? `imported from ${memo.author}` : origin} ·{' '}
        {updated_at && <When time={updated_at} />} ·{' '}
        <a href={linkTo('memos', { project, q: id })}>{id}</a>
      </p>
      {mayWrite && !isRetired && <Verdicts memo={memo} />}
    </article>
  );
}

function Content({ id, text }: { id: string; text: string }): JSX.Element {
  const [isWhole, setWhole] = useRemembered(id, false);
  if (isWhole || text.length <= FOLDED_LENGTH) return <p class="prose">{text}</p>;
  return (
    <p class="prose">
      {text.slice(0, FOLDED_LENGTH)}…{' '}
      <button type="button" class="button quiet" onClick={() => setWhole(true)}>
        Show all of it
      </button>
    </p>
  );
}

function Anchor({
  project,
  anchor,
  status,
  now = anchor,
  diff,
  note,
}: AnchorReport & { project: string }): JSX.Element {
  const place = <code>{anchor}</code>;
  return (
    <>
      <p>
        {status === 'missing' ? place : <a href={linkToLocation(project, now)}>{place}</a>}{' '}
        <span class="muted">
          {status}
          {now !== anchor && `, now at ${now}`}
          {note && ` (${note})`}
        </span>
      </p>
      {diff && <Diff path={anchor.replace(/[:#].*/, '')} lines={diff.split('\n')} />}
    </>
  );
}

function Verdicts({ memo }: { memo: BrowsedMemo }): JSX.Element {
  const { id, project, revision, anchorsKey, freshness, other_branch } = memo;
  const [isAsking, setAsking] = useState(false);
  const subject = { id, project, expected_revision: revision };
  const reconfirm = async (): Promise<string> => {
    await ask('reconfirm', { ...subject, anchorsKey });
    return 'Reconfirmed. The memo now cites the code as it is.';
  };
  const retire = async (): Promise<string> => {
    await ask('retire', subject);
    return 'Retired. Its id still finds it.';
  };
  return (
    <footer>
      {freshness === 'stale' && !other_branch && (
        <ActionButton act={reconfirm}>Reconfirm: it still holds</ActionButton>
      )}
      <button type="button" class="button quiet" onClick={() => setAsking(!isAsking)}>
        {isAsking ? 'Keep it' : 'Retire…'}
      </button>
      {isAsking && (
        <ActionButton look="deny" act={retire}>
          Retire for good
        </ActionButton>
      )}
    </footer>
  );
}
