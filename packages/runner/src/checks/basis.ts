/** All that a run's result is taken to depend on, and how two such sets differ. */

import { type Changes, digestOf, nameSome, preview } from '@repohub/core';
import type { ArgumentValues } from './command-line.ts';

const MAX_NAMED_CHANGES = 20;

/** Hashes by what they are of, such as `program node` or `script tools/check.py`. */
export type Tools = Record<string, string>;

/** It holds no absolute path, so worktrees with the same bytes have the same basis. */
export interface Basis {
  capabilityId: string;
  declaration: string;
  arguments: ArgumentValues;
  configuration: string;
  /** Those that can be told without running anything. */
  tools: Tools;
  /** The digest of the input files. */
  inputs: string;
}

export function checkKeyOf(basis: Basis): string {
  return digestOf(basis.capabilityId, Object.entries(basis.arguments).sort(), basis.configuration);
}

export function proofKeyOf(basis: Basis): string {
  return digestOf(checkKeyOf(basis), basis.declaration, Object.entries(basis.tools), basis.inputs);
}

export function withProbes(basis: Basis, probes: Tools): Basis {
  return { ...basis, tools: { ...basis.tools, ...probes } };
}

export function fingerprintOf(basis: Basis, probes: Tools): string {
  return proofKeyOf(withProbes(basis, probes));
}

export function describeChanges(
  earlier: Basis,
  now: Basis,
  files: string[] | undefined,
  surroundings: string[] = [],
): Changes {
  const others = [
    ...(earlier.declaration === now.declaration ? [] : ['the manifest']),
    ...(earlier.configuration === now.configuration ? [] : ['the configuration']),
    ...differingKeys(earlier.arguments, now.arguments).map((name) => `argument ${name}`),
    ...differingKeys(earlier.tools, now.tools),
    ...surroundings,
  ].map(shortName);
  const named = files?.slice(0, MAX_NAMED_CHANGES);
  const parts = [
    others.length > 0 ? nameSome(others) : '',
    files
      ? nameSome(files.slice(0, MAX_NAMED_CHANGES).map(shortName), files.length)
      : 'input files',
  ];
  return {
    changed_files: named?.length ? named : undefined,
    changed_file_count: files?.length || undefined,
    other_changes: others.length > 0 ? others.slice(0, MAX_NAMED_CHANGES) : undefined,
    detail: `Changed: ${parts.filter(Boolean).join('; ')}.`,
  };
}

function shortName(name: string): string {
  return name.length > 200 ? preview(name, 200) : name;
}

function differingKeys(left: Record<string, unknown>, right: Record<string, unknown>): string[] {
  const keys = new Set([...Object.keys(left), ...Object.keys(right)]);
  return [...keys].filter((key) => left[key] !== right[key]);
}

/** As a plan names it, such as `test?filter=auth`. */
export function nameOfCheck({ capabilityId, arguments: values, configuration }: Basis): string {
  const named = Object.entries(configuration === 'default' ? values : { ...values, configuration });
  const query = named.map(([name, value]) => `${name}=${value}`).join('&');
  return preview(query ? `${capabilityId}?${query}` : capabilityId, 160);
}
