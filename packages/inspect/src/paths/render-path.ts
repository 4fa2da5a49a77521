import { nameSome, printable, renderMemos, renderWarnings } from '@repohub/core';
import type { GitFacts, IgnoreRuleFacts, PathFacts, PathReply, SearchFacts } from './path-facts.ts';

export function renderPath({ items, warnings }: PathReply): string {
  const facts = items[0] as PathFacts;
  const { path, kind, size, git, rules, basename_candidates: namesakes, source_ref } = facts;
  const lines = [
    `${printable(path)}: ${kind}${size === undefined ? '' : `, ${size} bytes`}${renderLinks(facts)}`,
    git && `git: ${renderGit(git)}`,
    renderText(facts),
    `search: ${renderCoverage(facts.search)}`,
    rules.length > 0 && `rules to follow: ${rules.map((rule) => printable(rule.path)).join(', ')}`,
    namesakes.length > 0 && `same name: ${nameSome(namesakes, undefined, namesakes.length)}`,
    source_ref && `ref: ${printable(source_ref)}`,
  ];
  return [...lines.filter(Boolean), ...renderMemos(items), ...renderWarnings(warnings)].join('\n');
}

function renderLinks({ links, resolved_kind }: PathFacts): string {
  const { target, leaves_project, hardlink_count = 1 } = links;
  const names = hardlink_count > 1 ? `, one of ${hardlink_count} hard links` : '';
  if (target === undefined) return names;
  return `${names}, to ${printable(target)} (${leaves_project ? 'outside the project, not followed' : resolved_kind})`;
}

function renderGit({
  state,
  problem,
  modified,
  ignore_rule,
  repository_root = '.',
}: GitFacts): string {
  if (problem) return `${state}. ${problem}`;
  const where =
    repository_root === '.' ? '' : `, in the repository at ${printable(repository_root)}`;
  return `${state.replace('_', ' a ')}${modified ? ', modified' : ''}${renderRule(ignore_rule)}${where}`;
}

function renderRule(rule: IgnoreRuleFacts | undefined): string {
  return rule
    ? ` by ${JSON.stringify(rule.pattern)} in ${printable(rule.source)}${rule.line ? `:${rule.line}` : ''}`
    : '';
}

function renderText({ encoding, newlines }: PathFacts): string | undefined {
  if (!encoding) return undefined;
  if (!newlines) return 'content: binary';
  const { bom, requested, decode_success, candidates, observation_partial } = encoding;
  const misfit = `not ${requested}; may be ${candidates.join(', ') || 'another encoding'}`;
  const reading = bom === 'none' ? requested : `${bom} with a BOM`;
  const ends = (['lf', 'crlf', 'cr'] as const)
    .filter((end) => newlines[end] > 0)
    .map((end) => `${newlines[end]} ${end.toUpperCase()}`);
  const last = newlines.final_newline === false ? ', no final newline' : '';
  const extent = observation_partial ? ' (first MiB)' : '';
  const lineEnds = ends.join(', ') || 'no line ends';
  return `text${extent}: ${decode_success ? reading : misfit}; ${lineEnds}${last}`;
}

function renderCoverage({
  covered,
  ranked,
  reason,
  at,
  ignore_rule,
  include_with,
}: SearchFacts): string {
  if (covered) return ranked === false ? 'covered, but too large to be ranked' : 'covered';
  const place = at === undefined ? '' : ` at ${printable(at)}`;
  return `not covered: ${reason}${place}${renderRule(ignore_rule)}${include_with ? ` (pass ${include_with})` : ''}`;
}
