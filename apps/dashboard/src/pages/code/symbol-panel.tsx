/** What stands beside a file: its outline, and a symbol's definitions, references and memos. */
import type { JSX } from 'preact';
import { plural } from '../../format.ts';
import { type Reply, useLive } from '../../hub.ts';
import { Badge } from '../../parts/badge.tsx';
import { Filters } from '../../parts/filters.tsx';
import { Fold } from '../../parts/layout.tsx';
import { Loaded, Warnings } from '../../parts/notices.tsx';
import { linkTo, linkToCode, type Route } from '../../route.ts';
import { forPeople } from '../../wording.ts';

const POLLING = { intervalMs: 10_000 };
const MAX_OUTLINED = 1000;
const BASES = {
  compiler: 'References that the compiler knows',
  resolved: 'References',
  name: 'The same name, which may mean something else',
};

export function SymbolPanel({
  project,
  params,
}: {
  project: string;
  params: Route['params'];
}): JSX.Element {
  return (
    <section class="card symbol">
      <Filters page="code" params={params}>
        <input type="hidden" name="project" />
        <input type="hidden" name="path" />
        <input
          type="text"
          class="reason"
          name="symbol"
          aria-label="Symbol"
          placeholder="A name to look up"
        />
      </Filters>
      {params.symbol && <SymbolFacts project={project} symbol={params.symbol} />}
    </section>
  );
}

function SymbolFacts({ project, symbol }: { project: string; symbol: string }): JSX.Element {
  return (
    <Loaded live={useLive('symbol', { project, symbol }, POLLING)}>
      {({ definitions, references: { results, has_more, note, warnings }, memos }) => (
        <>
          <Places
            title="Defined at"
            project={project}
            places={definitions.map((each) => ({ ...each, text: each.signature }))}
          />
          <MemoLinks title="Memos" project={project} memos={memos} />
          <Warnings warnings={warnings} />
          {Object.entries(BASES).map(([basis, title]) => (
            <Places
              key={basis}
              title={title}
              project={project}
              places={results.filter((each) => each.basis === basis)}
            />
          ))}
          <p class="muted">
            {has_more
              ? `Those are the first ${results.length} references.`
              : results.length === 0
                ? 'No reference was found in code.'
                : forPeople(note ?? '')}{' '}
            <a
              href={linkTo('search', {
                project,
                mode: 'exact',
                case: 'on',
                q: symbol.split(/[#.]/).at(-1),
              })}
            >
              Search all text for the name
            </a>
          </p>
        </>
      )}
    </Loaded>
  );
}

interface PlacesProps {
  title: string;
  project: string;
  places: { path: string; line: number; text: string }[];
}

function Places({ title, project, places }: PlacesProps): JSX.Element | null {
  if (places.length === 0) return null;
  return (
    <>
      <h2>{title}</h2>
      <ul class="places">
        {places.map(({ path, line, text }) => (
          <li key={`${path} ${line}`}>
            <a href={linkToCode(project, path, line)}>
              {path}:{line}
            </a>
            <code>{text}</code>
          </li>
        ))}
      </ul>
    </>
  );
}

export function MemoLinks({
  title,
  project,
  memos,
}: { title: string; project: string } & Pick<Reply<'file'>, 'memos'>): JSX.Element | null {
  if (memos.length === 0) return null;
  return (
    <>
      <h2>{title}</h2>
      <ul class="places">
        {memos.map(({ id, title: name, freshness }) => (
          <li key={id}>
            <a href={linkTo('memos', { project, q: id })}>{name}</a> <Badge state={freshness} />
          </li>
        ))}
      </ul>
    </>
  );
}

export function Outline({
  project,
  file: { path, symbols },
}: {
  project: string;
  file: Reply<'file'>;
}): JSX.Element | null {
  if (symbols.length === 0) return null;
  const more = symbols.length - MAX_OUTLINED;
  return (
    <Fold name="outline" isOpenAtFirst summary={`Outline: ${plural(symbols.length, 'symbol')}`}>
      <ul class="outline">
        {symbols.slice(0, MAX_OUTLINED).map(({ key, name, depth }) => (
          <li key={key} style={{ paddingLeft: `${depth}em` }}>
            <a href={linkTo('code', { project, path, symbol: `${path}#${key}` })}>{name}</a>
          </li>
        ))}
        {more > 0 && <li class="muted">and {more} more</li>}
      </ul>
    </Fold>
  );
}
