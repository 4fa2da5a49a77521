import { printable, renderMemos, renderWarnings } from '@repohub/core';
import type {
  ChunkReply,
  FindReply,
  LiteralReply,
  OutlineReply,
  RankedReply,
  Results,
} from '../tools/code-replies.ts';

type AnyResult = (RankedReply | LiteralReply | FindReply)['results'][number];

export function renderResults(reply: RankedReply | LiteralReply | FindReply): string {
  const results: AnyResult[] = reply.results;
  const located = results.filter((result) => 'path' in result);
  return [...results.map(renderResult), ...renderMemos(located), ...renderRemarks(reply)].join(
    '\n',
  );
}

export function renderExploration(reply: OutlineReply | RankedReply): string {
  if (!('path' in reply)) return renderResults(reply);
  const { path, results } = reply;
  // Every id starts with the path, which is said once.
  const lines = results.map(({ chunk_id, depth, signature, ...lines }) => {
    const key = printable(chunk_id.slice(path.length));
    return `${' '.repeat(depth)}${key} (${spanOf(lines)}) ${signature}`;
  });
  const start = printable(results[0]?.chunk_id.slice(0, path.length) ?? path);
  return [`${start} (a chunk id is this and a #name)`, ...lines, ...renderRemarks(reply)].join(
    '\n',
  );
}

export function renderChunk(reply: ChunkReply): string {
  const { chunk_id, content, doc_comment = '', context_before = '', context_after, note } = reply;
  // Both end just above the chunk, so the longer holds the other.
  const above = context_before.length > doc_comment.length ? context_before : doc_comment;
  const firstLine = reply.start_line - (above ? above.split('\n').length : 0);
  const from = above ? `, shown from line ${firstLine}` : '';
  const parts = [
    `${printable(chunk_id)} (${spanOf(reply)}${from})`,
    above,
    content,
    note,
    context_after,
  ];
  return [...parts.filter(Boolean), ...renderMemos([reply])].join('\n');
}

export function renderRemarks({ note, warnings = [] }: Results<unknown>): string[] {
  return [...(note ? [note] : []), ...renderWarnings(warnings)];
}

function renderResult(result: AnyResult): string {
  if ('imported' in result) return `${result.line}: ${result.kind} ${printable(result.imported)}`;
  const path = printable(result.path);
  if ('import_statement' in result) return `${path}:${result.line}:${result.import_statement}`;
  if ('snippet' in result) return `${path}:${result.start_line}:${result.snippet}`;

  const id = result.chunk_id ? printable(result.chunk_id) : path;
  if ('line' in result && result.text !== undefined) return `${id} (${result.line}) ${result.text}`;
  const heading = `${id} (${spanOf(result)})`;
  if ('line' in result || result.content === undefined) return `${heading} ${result.signature}`;
  const cut = result.content_cut_at_line ? `\n… cut at line ${result.content_cut_at_line}` : '';
  return `${heading}\n${result.content}${cut}\n`;
}

export function spanOf({ start_line, end_line }: { start_line: number; end_line: number }): string {
  return start_line === end_line ? String(start_line) : `${start_line}-${end_line}`;
}
