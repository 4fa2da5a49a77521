/** One file as it is now. Its address names the lines to show, and the symbol to look up. */
import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { count } from '../../format.ts';
import { isReturning } from '../../history.ts';
import { type Reply, useLive } from '../../hub.ts';
import { Code } from '../../parts/code.tsx';
import { highlight } from '../../parts/highlight.ts';
import { Heading } from '../../parts/layout.tsx';
import { Empty, Loaded, Notice } from '../../parts/notices.tsx';
import { linkTo, linkToCode, type PageProps, type Route } from '../../route.ts';
import { MemoLinks, Outline, SymbolPanel } from './symbol-panel.tsx';

const POLLING = { intervalMs: 3000 };
/** A longer file is drawn this many lines at a time. */
const MAX_DRAWN_LINES = 2000;

type Params = Route['params'];

export function CodePage({ params }: PageProps): JSX.Element {
  const { project, path } = params;
  if (!path)
    return (
      <>
        <Heading title="Code" />
        <Empty>
          This address names no file. <a href={linkTo('search')}>Search</a> for one.
        </Empty>
      </>
    );
  return (
    <>
      <Heading title={path}>
        {project &&
          `In ${project}, as it is on the disk now. Click a name for its references and memos.`}
      </Heading>
      {project ? (
        <LocalFile project={project} path={path} params={params} />
      ) : (
        <RemoteFile path={path} params={params} />
      )}
    </>
  );
}

function LocalFile({
  project,
  path,
  params,
}: {
  project: string;
  path: string;
  params: Params;
}): JSX.Element {
  return (
    <Loaded live={useLive('file', { project, path }, POLLING)}>
      {(file) => {
        const named = file.symbols.find(({ key }) => params.symbol === `${file.path}#${key}`);
        const from = Number(params.line) || named?.startLine;
        const to = Number(params.to) || Number(params.line) || named?.endLine;
        const lookUp = (event: MouseEvent): void => {
          const clicked = nameAtClick(event, file);
          if (clicked) location.hash = linkTo('code', { project, path, ...clicked });
        };
        return (
          <div class="code-page">
            {/* biome-ignore lint/a11y: the outline and the box beside it do the same by keyboard. */}
            <div onClick={lookUp}>
              <Lines project={project} path={path} text={file.text} from={from} to={to} />
            </div>
            <div class="side stack">
              <SymbolPanel project={project} params={params} />
              {!params.symbol && (
                <MemoLinks title="Memos on this file" project={project} memos={file.memos} />
              )}
              <Outline project={project} file={file} />
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

function RemoteFile({ path, params }: { path: string; params: Params }): JSX.Element {
  const line = Number(params.line) || 1;
  return (
    <Loaded live={useLive('remote-file', { path, line }, { intervalMs: 60_000 })}>
      {({ content, start_line, end_line, revision }) => (
        <>
          <Notice tone="doubtful">
            These are lines {start_line} to {end_line} as a remote indexed them, at {revision}. The
            file may have changed since.
          </Notice>
          <Lines path={path} text={content} firstLine={start_line} from={line} to={line} />
        </>
      )}
    </Loaded>
  );
}

interface LinesProps {
  project?: string;
  path: string;
  text: string;
  firstLine?: number;
  /** The lines to mark and scroll to. */
  from: number | undefined;
  to: number | undefined;
}

function Lines({ project, path, text, firstLine = 1, from = 0, to = 0 }: LinesProps): JSX.Element {
  const rows = useMemo(
    () => highlight(path, text.replace(/\r?\n$/, '').split(/\r?\n/)),
    [path, text],
  );
  const start = Math.max(
    0,
    Math.min(from - firstLine - MAX_DRAWN_LINES / 2, rows.length - MAX_DRAWN_LINES),
  );
  const end = Math.min(rows.length, start + MAX_DRAWN_LINES);
  const drawn = useMemo(() => {
    const lines = rows.slice(start, end).map((tokens, at) => {
      const number = firstLine + start + at;
      const look = number >= from && number <= to ? ('chosen' as const) : undefined;
      return { tokens, number, look, href: linkToCode(project, path, number) };
    });
    return <Code lines={lines} />;
  }, [rows, start, from, to]);
  useEffect(() => {
    const first = document.querySelector('.code .chosen');
    const top = first?.getBoundingClientRect().top ?? 0;
    if (!isReturning() && (top < 0 || top > innerHeight - 40))
      first?.scrollIntoView({ block: 'center' });
  }, [from, to]);
  return (
    <div class="stack">
      {from >= firstLine + rows.length && (
        <Notice tone="doubtful">The file now has only {count(rows.length)} lines.</Notice>
      )}
      {start > 0 && (
        <a href={linkToCode(project, path, start)}>Show the {count(start)} lines before</a>
      )}
      {drawn}
      {end < rows.length && (
        <a href={linkToCode(project, path, end + 1)}>
          Show the {count(rows.length - end)} lines after
        </a>
      )}
    </div>
  );
}

/** A click leaves the browser's caret in the word. A name that is defined on that line means that definition. */
function nameAtClick({ target }: MouseEvent, { path, symbols }: Reply<'file'>): Params | undefined {
  const { anchorNode, anchorOffset = 0, isCollapsed } = getSelection() ?? {};
  const line = (target as Element).closest('code')?.parentElement?.dataset.line;
  if (!line || !isCollapsed || !(anchorNode instanceof Text)) return undefined;
  const name = [...anchorNode.data.matchAll(/[\p{L}_$][\p{L}\p{N}_$]*/gu)].find(
    (word) => word.index <= anchorOffset && anchorOffset <= word.index + word[0].length,
  )?.[0];
  const defined = symbols.find((symbol) => symbol.name === name && symbol.line === Number(line));
  return name ? { line, symbol: defined ? `${path}#${defined.key}` : name } : undefined;
}
