import type { JSX } from 'preact';
import { count } from '../format.ts';
import { useLive } from '../hub.ts';
import {
  Empty,
  Heading,
  Loaded,
  Notice,
  type PageProps,
  ProjectChoice,
  Warnings,
} from '../parts.tsx';
import { submitTo } from '../route.ts';

const MODES = { words: 'By meaning', exact: 'Exact text', regex: 'Regex' };
const INTERVAL_MS = 10_000;
const PREVIEW_LINES = 8;

export function SearchPage({
  params: { q = '', project, mode = 'words' },
  session,
}: PageProps): JSX.Element {
  return (
    <>
      <Heading title="Search">The same answers that your agents get.</Heading>
      <form class="filters" onSubmit={submitTo('search')} onChange={submitTo('search')}>
        <input
          key={q}
          type="search"
          name="q"
          defaultValue={q}
          aria-label="Search code"
          placeholder="Words, a name, or some text"
        />
        <select name="mode" aria-label="Kind of search" value={mode}>
          {Object.entries(MODES).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <ProjectChoice projects={session.projects} chosen={project} allowsAll />
        <button type="submit" class="button primary">
          Search
        </button>
      </form>
      {q &&
        (mode === 'exact' || mode === 'regex' ? (
          <Lines project={project} pattern={q} mode={mode} />
        ) : (
          <Ranked project={project} query={q} />
        ))}
    </>
  );
}

function Ranked(input: { project?: string; query: string }): JSX.Element {
  return (
    <Loaded live={useLive('search', input, INTERVAL_MS)}>
      {({ results, warnings, low_confidence }) => (
        <>
          <Warnings warnings={warnings} />
          {results.length === 0 && <Empty>Nothing was found.</Empty>}
          {low_confidence && results.length > 0 && (
            <Notice tone="doubtful">These fit only loosely. Try other words.</Notice>
          )}
          {results.map(({ chunk_id, kind, start_line, end_line, content = '' }) => (
            <article key={chunk_id} class="card">
              <header>
                <code>{chunk_id}</code>
                <span class="muted">
                  {kind}, lines {start_line}–{end_line}
                </span>
              </header>
              <Code
                lines={content
                  .split('\n')
                  .slice(0, PREVIEW_LINES)
                  .map((text, at) => ({ line: start_line + at, text }))}
              />
            </article>
          ))}
        </>
      )}
    </Loaded>
  );
}

function Lines(input: { project?: string; pattern: string; mode: 'exact' | 'regex' }): JSX.Element {
  return (
    <Loaded live={useLive('grep', input, INTERVAL_MS)}>
      {({ items, counts, warnings }) => (
        <>
          <Warnings warnings={warnings} />
          <p class="muted">
            Matching lines: {counts.relation === 'exact' ? '' : 'at least '}
            {count(counts.matched ?? 0)}
            {items.length < (counts.matched ?? 0) &&
              `, of which the first ${items.length} are shown`}
          </p>
          {[...new Set(items.map(({ path }) => path))].map((path) => (
            <article key={path} class="card">
              <code>{path}</code>
              <Code lines={items.filter((item) => item.path === path)} />
            </article>
          ))}
        </>
      )}
    </Loaded>
  );
}

function Code({ lines }: { lines: { line?: number; text?: string }[] }): JSX.Element {
  return (
    <pre class="code">
      {lines.map(({ line, text }) => (
        <span key={line} data-line={line}>
          {text}
        </span>
      ))}
    </pre>
  );
}
