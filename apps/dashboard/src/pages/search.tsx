import type { JSX } from 'preact';
import { count, plural } from '../format.ts';
import { type Reply, useLive } from '../hub.ts';
import { Code } from '../parts/code.tsx';
import { Choice, Filters, Pager, ProjectChoice, Switch, sliceFor } from '../parts/filters.tsx';
import { highlight, type Span, withMatches } from '../parts/highlight.ts';
import { Heading } from '../parts/layout.tsx';
import { Empty, Loaded, NoProject, Notice, Warnings } from '../parts/notices.tsx';
import { linkTo, linkToCode, type PageProps, type Route } from '../route.ts';

const MODES: [string, string][] = [
  ['', 'By meaning'],
  ['exact', 'Exact text'],
  ['regex', 'Regex'],
];
const POLLING = { intervalMs: 10_000 };
const PAGE_LENGTHS = { ranked: 20, lines: 200 };
const PREVIEW_LINES = 8;
const MIN_MARKED_LENGTH = 3;
/** The kinds of file that one switch brings into a search. */
const OPTIONAL_KINDS = ['hidden', 'ignored', 'generated', 'vendor'];

type Params = Route['params'];
type Hit = Reply<'grep'>['items'][number];

export function SearchPage({ params, session }: PageProps): JSX.Element {
  const { q, mode, project = '' } = params;
  const isByLine = mode === 'exact' || mode === 'regex';
  return (
    <>
      <Heading title="Search">The same answers that your agents get.</Heading>
      <Filters page="search" params={params}>
        <input
          type="search"
          name="q"
          data-start
          aria-label="Search code"
          placeholder="Words, a name, or some text"
        />
        <input type="text" name="path" aria-label="Path" placeholder="A folder, or a glob" />
        <Choice name="mode" label="Kind of search" options={MODES} />
        <ProjectChoice projects={session.projects} remotes={session.remotes} />
        <button type="submit" class="button primary">
          Search
        </button>
        {isByLine && (
          <span class="filters whole-row">
            <Switch name="case">Match case</Switch>
            <Switch name="all">Hidden, ignored, generated and vendored files too</Switch>
          </span>
        )}
      </Filters>
      {!q &&
        (session.projects.length === 0 ? (
          <NoProject />
        ) : (
          <Empty>
            Ask in words, paste a stack trace, or choose Exact text to search as grep does.
          </Empty>
        ))}
      {q && isByLine && <Lines params={params} pattern={q} mode={mode} />}
      {q &&
        !isByLine &&
        (session.remotes.includes(project) ? (
          <Empty>A remote cannot be searched by meaning. Choose Exact text or Regex.</Empty>
        ) : (
          <Ranked params={params} query={q} />
        ))}
    </>
  );
}

/** In the results of all projects, a path starts with its project's alias. */
function placeOf(
  hit: { path: string; project?: string },
  params: Params,
): [project: string | undefined, path: string] {
  return hit.project
    ? [hit.project, hit.path.slice(hit.project.length + 1)]
    : [params.project, hit.path];
}

function Ranked({ params, query }: { params: Params; query: string }): JSX.Element {
  const slice = sliceFor(params, PAGE_LENGTHS.ranked);
  const input = { project: params.project, path: params.path, query, ...slice };
  const words = (query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter(
    ({ length }) => length >= MIN_MARKED_LENGTH,
  );
  return (
    <Loaded live={useLive('search', input, POLLING)}>
      {({ results, warnings, low_confidence, hasMore }) => (
        <>
          <Warnings warnings={warnings} />
          {results.length === 0 && (
            <Empty>
              Nothing was found. Try other words, or{' '}
              <a href={linkTo('search', { ...params, mode: 'exact', page: undefined })}>
                search for the exact text
              </a>
              .
            </Empty>
          )}
          {low_confidence && results.length > 0 && (
            <Notice tone="doubtful">These fit only loosely. Try other words.</Notice>
          )}
          {results.map((result) => {
            const { chunk_id, kind, start_line, end_line, content = '' } = result;
            const [project, path] = placeOf(result, params);
            const texts = content.split('\n').slice(0, PREVIEW_LINES);
            const lines = highlight(path, texts).map((tokens, at) => ({
              tokens: withMatches(tokens, spansOf(words, texts[at] ?? '')),
              number: start_line + at,
              href: linkToCode(project, path, start_line + at),
            }));
            return (
              <article key={chunk_id} class="card">
                <header>
                  <a href={linkToCode(project, path, start_line, end_line)}>
                    <code>{chunk_id}</code>
                  </a>
                  <span class="muted">
                    {kind}, lines {start_line}–{end_line}
                  </span>
                </header>
                <Code lines={lines} />
              </article>
            );
          })}
          <Pager
            page="search"
            params={params}
            slice={slice}
            shown={results.length}
            hasMore={hasMore}
          />
        </>
      )}
    </Loaded>
  );
}

function spansOf(words: string[], line: string): Span[] {
  const lowered = line.toLowerCase();
  return words.flatMap((word): Span[] => {
    const at = lowered.indexOf(word);
    return at < 0 ? [] : [[at, at + word.length]];
  });
}

function Lines({
  params,
  pattern,
  mode,
}: {
  params: Params;
  pattern: string;
  mode: 'exact' | 'regex';
}): JSX.Element {
  const { project, path } = params;
  const slice = sliceFor(params, PAGE_LENGTHS.lines);
  const input = {
    project,
    path,
    pattern,
    mode,
    case_sensitive: Boolean(params.case),
    hasEveryFile: Boolean(params.all),
    ...slice,
  };
  return (
    <Loaded live={useLive('grep', input, POLLING)}>
      {({ items, counts, warnings, metadata }) => (
        <>
          <Warnings warnings={warnings} />
          <p class="muted">
            {counts.relation === 'exact' ? '' : 'At least '}
            {plural(counts.matched ?? 0, 'matching line')}.{' '}
            <Unsearched kinds={metadata.not_scanned} params={params} />
          </p>
          {[...new Set(items.map((hit) => hit.path))].map((file) => (
            <FileHits key={file} params={params} hits={items.filter((hit) => hit.path === file)} />
          ))}
          <Pager
            page="search"
            params={params}
            slice={slice}
            shown={items.length}
            total={counts.matched ?? 0}
          />
        </>
      )}
    </Loaded>
  );
}

function Unsearched({
  kinds,
  params,
}: {
  kinds: Record<string, number>;
  params: Params;
}): JSX.Element | null {
  const skipped = Object.entries(kinds).map(
    ([kind, amount]) => `${count(amount)} ${kind.replace('_', ' ')}`,
  );
  if (skipped.length === 0) return null;
  return (
    <>
      Files and folders that were not searched: {skipped.join(', ')}.{' '}
      {OPTIONAL_KINDS.some((kind) => kind in kinds) && (
        <a href={linkTo('search', { ...params, all: 'on', page: undefined })}>Search those too</a>
      )}
    </>
  );
}

function FileHits({ hits, params }: { hits: Hit[]; params: Params }): JSX.Element {
  const [first] = hits as [Hit];
  const [project, path] = first.remote ? [undefined, first.path] : placeOf(first, params);
  const lines = hits.map(({ line, text = '', spans = [] }) => ({
    tokens: withMatches(highlight(path, [text])[0] ?? [], spans),
    number: line,
    href: linkToCode(project, path, line),
  }));
  return (
    <article class="card">
      <a href={linkToCode(project, path, first.line)}>
        <code>{first.path}</code>
      </a>
      <Code lines={lines} isStop />
    </article>
  );
}
