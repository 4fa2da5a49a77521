/** Numbered lines of code, and diffs. */
import type { FileDiff, Hunk } from '@repohub/workplan';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { spelledOut } from '../format.ts';
import { linkToCode } from '../route.ts';
import { highlight, type Token } from './highlight.ts';

const SIGNS = { added: '+', removed: '−', chosen: '', gap: '' };
const LOOKS: Record<string, CodeLine['look']> = { '+': 'added', '-': 'removed' };

export interface CodeLine {
  tokens: Token[];
  number?: number;
  /** Where its number leads. */
  href?: string;
  look?: keyof typeof SIGNS;
  isMarked?: boolean;
}

/** The Tab key passes over the numbers, unless each `isStop`. */
export function Code({ lines, isStop }: { lines: CodeLine[]; isStop?: boolean }): JSX.Element {
  return (
    <div class="code">
      {lines.map(({ tokens, number, href, look, isMarked }, at) => (
        <div key={at} class={look} data-line={number} aria-current={isMarked || undefined}>
          {href ? (
            <a class="number" href={href} tabIndex={isStop ? undefined : -1}>
              {number}
            </a>
          ) : (
            <span class="number">{number}</span>
          )}
          <span class="sign">{look && SIGNS[look]}</span>
          <code>{tokens.map(drawToken)}</code>
        </div>
      ))}
    </div>
  );
}

function drawToken({ text, kind, isMatch }: Token): JSX.Element | string {
  const shown = spelledOut(text);
  if (isMatch) return <mark>{shown}</mark>;
  return kind ? <span data-kind={kind}>{shown}</span> : shown;
}

/** Each line that the file has now opens it there. */
export function FileChanges({
  project,
  path,
  diff,
  marked,
}: {
  project: string;
  path: string;
  diff: FileDiff;
  /** The line that is in question. */
  marked?: number;
}): JSX.Element {
  const drawn = useMemo(() => {
    const lines = diff.hunks.flatMap((hunk, at): CodeLine[] => [
      ...(at > 0 ? [{ tokens: [{ text: '…' }], look: 'gap' as const }] : []),
      ...numbered(hunk, project, path).map((line) => ({
        ...line,
        isMarked: line.href !== undefined && line.number === marked,
      })),
    ]);
    return lines.length > 0 && <Code lines={lines} />;
  }, [project, path, marked, JSON.stringify(diff)]);
  return (
    <>
      {drawn}
      {diff.omission && <p class="muted">{diff.omission}</p>}
    </>
  );
}

/** For a diff that has no line numbers. Without a path, it is not highlighted. */
export function Diff({ path = '', lines }: { path?: string; lines: string[] }): JSX.Element {
  return useMemo(() => <Code lines={diffLines(path, lines)} />, [path, lines.join('\n')]);
}

function numbered({ oldStart, newStart, lines }: Hunk, project: string, path: string): CodeLine[] {
  let [old, now] = [oldStart, newStart];
  return diffLines(path, lines).map((line) => {
    if (line.look === 'removed') return { ...line, number: old++ };
    if (line.look !== 'added') old++;
    const number = now++;
    return { ...line, number, href: linkToCode(project, path, number) };
  });
}

/** Each side is highlighted by itself, since a string or a comment may span lines. */
function diffLines(path: string, lines: string[]): CodeLine[] {
  const sideOf = (marks: RegExp): Token[][] =>
    highlight(
      path,
      lines.map((line) => (marks.test(line) ? line.slice(1) : '')),
    );
  const [before, after] = [sideOf(/^[ -]/), sideOf(/^[ +]/)];
  return lines.map((line, at) => {
    if (!/^[ +-]/.test(line)) return { tokens: [{ text: line.replace(/^@@/, '…') }], look: 'gap' };
    return {
      tokens: (line.startsWith('-') ? before : after)[at] ?? [],
      look: LOOKS[line.charAt(0)],
    };
  });
}
