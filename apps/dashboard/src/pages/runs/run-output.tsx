import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import stripAnsi from 'strip-ansi';
import { bytes } from '../../format.ts';
import { ask, NO_ANSWER } from '../../hub.ts';
import { Empty, Notice } from '../../parts/notices.tsx';

/** More than the hub keeps of a stream. A run that is followed live can print without end. */
const MAX_HELD_LENGTH = 16_000_000;
const PART_LENGTH = 100_000;
const PAUSE_MS = { usual: 100, afterFailure: 2000 };
const STREAMS = ['stdout', 'stderr'] as const;

type Texts = Record<(typeof STREAMS)[number], string>;

/** Each stream has a view of its own, so that a flood on one hides nothing of the other. */
export function RunOutput({ id, isKept }: { id: string; isKept: boolean }): JSX.Element {
  const [texts, setTexts] = useState<Texts>({ stdout: '', stderr: '' });
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    const stop = new AbortController();
    void follow(id, setTexts, setProblem, stop.signal);
    return () => stop.abort();
  }, [id]);

  const filled = STREAMS.filter((name) => texts[name] !== '');
  return (
    <>
      {problem && problem !== NO_ANSWER && <Notice>{problem}</Notice>}
      {filled.length === 0 && (
        <Empty>
          {isKept
            ? 'The command has printed nothing.'
            : 'No output is kept: it has expired, or no command ran.'}
        </Empty>
      )}
      {filled.map((name) => (
        <Stream key={name} name={name} text={texts[name]} />
      ))}
    </>
  );
}

/** The view stays at the end, unless the person has scrolled up or chosen another part. */
function Stream({ name, text }: { name: string; text: string }): JSX.Element {
  const [chosen, choose] = useState<number>();
  const view = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  // The last part takes the remainder, so it is never just a few lines.
  const last = Math.max(0, Math.floor(text.length / PART_LENGTH) - 1);
  const part = Math.min(chosen ?? last, last);
  const shown = useMemo(() => {
    const end = part === last ? text.length : startOfPart(text, part + 1);
    return asShown(text.slice(startOfPart(text, part), end));
  }, [text, part]);
  useLayoutEffect(() => {
    if (chosen === undefined && isAtEnd.current)
      view.current?.scrollTo(0, view.current.scrollHeight);
  }, [shown]);

  const onScroll = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    const { scrollTop, clientHeight, scrollHeight } = currentTarget;
    isAtEnd.current = scrollTop + clientHeight >= scrollHeight - 8;
  };
  const goTo = (target: number): void => {
    choose(target < last ? Math.max(0, target) : undefined);
    isAtEnd.current = true;
    view.current?.scrollTo(0, 0);
  };
  const moves = { Start: 0, Earlier: part - 1, Later: part + 1, End: last };
  return (
    <section class="stack" data-stream={name}>
      <div class="filters">
        <h3>{name}</h3>
        {last > 0 && (
          <>
            <span class="muted">
              part {part + 1} of {last + 1}
            </span>
            {Object.entries(moves).map(([label, target]) => (
              <button key={label} type="button" class="button" onClick={() => goTo(target)}>
                {label}
              </button>
            ))}
          </>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must do so by keyboard. */}
      <pre ref={view} class="output" role="log" aria-label={name} tabIndex={0} onScroll={onScroll}>
        {shown}
      </pre>
    </section>
  );
}

/** A part starts with a whole line, unless that line is as long as a part. */
function startOfPart(text: string, part: number): number {
  const at = part * PART_LENGTH;
  const lineStart = text.lastIndexOf('\n', at - 1) + 1;
  return part > 0 && at - lineStart < PART_LENGTH ? lineStart : at;
}

async function follow(
  id: string,
  show: (texts: Texts) => void,
  report: (problem?: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const positions = { stdout: 0, stderr: 0 };
  const texts = { stdout: '', stderr: '' };
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  while (!signal.aborted) {
    const news = await ask('output', { id, ...positions }).catch((error: Error) =>
      report(error.message),
    );
    if (news) report();
    if (news?.isOver || signal.aborted) return;
    for (const name of STREAMS) {
      const { base64 = '', skipped = 0, position = positions[name] } = news?.[name] ?? {};
      const chunk = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      const gap = skipped > 0 ? `\n[${bytes(skipped)} not kept]\n` : '';
      texts[name] = withinLimit(texts[name] + gap + decoders[name].decode(chunk, { stream: true }));
      positions[name] = position;
    }
    show({ ...texts });
    await new Promise((resolve) =>
      setTimeout(resolve, news ? PAUSE_MS.usual : PAUSE_MS.afterFailure),
    );
  }
}

function withinLimit(text: string): string {
  if (text.length <= MAX_HELD_LENGTH) return text;
  return `${text.slice(0, MAX_HELD_LENGTH / 2)}\n[The middle is not kept]\n${text.slice(-MAX_HELD_LENGTH / 4)}`;
}

/** A progress bar redraws its line after a carriage return. */
function asShown(text: string): string {
  const lines = stripAnsi(text).split('\n');
  return lines.map((line) => line.split('\r').findLast((part) => part !== '') ?? '').join('\n');
}
