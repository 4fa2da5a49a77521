import { preview, printable, renderWarnings } from '@repohub/core';
import { renderProof } from '../runs/render-runs.ts';
import type { CatalogItem, CatalogReply } from './replies.ts';

const WHEN_EMPTY: Partial<Record<string, string>> = {
  search: 'No entry matches. Mode list shows all.',
  audit: 'No issues.',
};

export function renderCatalog(reply: CatalogReply): string {
  const { items, counts, next_cursor, warnings, metadata } = reply;
  const lines = items.flatMap(renderItem);
  const hasEntries = !warnings.some(({ code }) => code === 'catalog_empty');
  if (items.length === 0 && hasEntries) lines.push(WHEN_EMPTY[metadata.mode] ?? '');
  if (next_cursor)
    lines.push(`${counts.returned} of ${counts.matched} shown; cursor ${next_cursor}`);
  return [...lines, ...renderWarnings(warnings)].join('\n');
}

function renderItem(item: CatalogItem): string[] {
  const { detail = {} } = item;
  if (item.kind === 'issue') {
    const place = [printable(detail.file ?? ''), detail.line].filter(Boolean).join(':');
    return [`${place}: ${item.issue_code}: ${preview(detail.message ?? '', 1000)}`];
  }
  if (item.kind === 'status') {
    const facts = Object.entries(detail).map(([name, value]) => `${name}: ${printable(value)}`);
    return [`${item.summary}; issues: ${item.issue_count}`, ...facts];
  }

  const notes = [
    `r${item.revision}`,
    item.arguments && `arguments ${item.arguments.join(' ')}`,
    !item.execution_available && 'not runnable',
    item.approval === 'required' && 'needs approval',
    item.refusal && 'refused by the person',
    item.refusal?.reason && `who said ${JSON.stringify(item.refusal.reason)}`,
  ];
  const head = `${item.id} (${notes.filter(Boolean).join(', ')}): ${preview(item.summary ?? '', 200)}`;
  if (!item.manifest) return [head];
  const { id: _id, revision: _revision, ...declared } = item.manifest;
  const file = printable(item.source_ref?.replace(/^source:|@sha256:\w+$/g, '') ?? '');
  return [
    head,
    `${file}: ${JSON.stringify(declared, withoutEmpty)}`,
    ...renderProof(item.proof, true),
  ];
}

function withoutEmpty(_key: string, value: unknown): unknown {
  return typeof value === 'object' && value && Object.keys(value).length === 0 ? undefined : value;
}
