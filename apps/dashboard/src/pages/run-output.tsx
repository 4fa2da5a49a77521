import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import stripAnsi from 'strip-ansi';
import { bytes } from '../format.ts';
import { ask } from '../hub.ts';
import { Empty, Notice } from '../parts.tsx';

const MAX_SHOWN_LENGTH = 200_000;
const PAUSE_MS = { usual: 100, afterFailure: 2000 };
const STREAMS = ['stdout', 'stderr'] as const;

/** Both streams as they come. The view stays at the end, unless the person has scrolled up. */
export function RunOutput({ id, isKept }: { id: string; isKept: boolean }): JSX.Element {
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<string>();
  const view = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);

  useEffect(() => {
    const stop = new AbortController();
    const append = (more: string): void =>
      setText((earlier) => {
        const all = earlier + more;
        return all.length > MAX_SHOWN_LENGTH
          ? `[Only the end is shown]\n${all.slice(-MAX_SHOWN_LENGTH / 2)}`
          : all;
      });
    void follow(id, append, setProblem, stop.signal);
    return () => stop.abort();
  }, [id]);
  useLayoutEffect(() => {
    if (isAtEnd.current) view.current?.scrollTo(0, view.current.scrollHeight);
  });

  if (!isKept && text === '')
    return <Empty>No output is kept: it has expired, or no command ran.</Empty>;
  const onScroll = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    const { scrollTop, clientHeight, scrollHeight } = currentTarget;
    isAtEnd.current = scrollTop + clientHeight >= scrollHeight - 8;
  };
  return (
    <>
      {problem && <Notice>{problem}</Notice>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must do so by keyboard. */}
      <pre ref={view} class="output" role="log" tabIndex={0} onScroll={onScroll}>
        {asShown(text)}
      </pre>
    </>
  );
}

async function follow(
  id: string,
  append: (text: string) => void,
  report: (problem?: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const positions = { stdout: 0, stderr: 0 };
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  while (!signal.aborted) {
    const news = await ask('output', { id, ...positions }).catch((error: Error) =>
      report(error.message),
    );
    if (news?.isOver || signal.aborted) return;
    if (news) report();
    for (const name of STREAMS) {
      const { base64 = '', skipped = 0, position = positions[name] } = news?.[name] ?? {};
      const chunk = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      append(
        `${skipped > 0 ? `\n[${bytes(skipped)} not kept]\n` : ''}${decoders[name].decode(chunk, { stream: true })}`,
      );
      positions[name] = position;
    }
    await new Promise((resolve) =>
      setTimeout(resolve, news ? PAUSE_MS.usual : PAUSE_MS.afterFailure),
    );
  }
}

/** A progress bar redraws its line after a carriage return. */
function asShown(text: string): string {
  const lines = stripAnsi(text).split('\n');
  return lines.map((line) => line.split('\r').findLast((part) => part !== '') ?? '').join('\n');
}
