import { existsSync } from 'node:fs';

/** Package managers keep each version in a folder of its own, and a link to the present one. */
const VERSIONED_FOLDERS: [versioned: RegExp, link: string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'],
  [/^\/snap\/([^/]+)\/[^/]+\//, '/snap/$1/current/'],
];

/** A path to that file which outlasts an upgrade by Homebrew or Snap. */
export function lastingPath(file: string): string {
  const links = VERSIONED_FOLDERS.map(([versioned, link]) => file.replace(versioned, link));
  return links.find((link) => link !== file && existsSync(link)) ?? file;
}

/** The Node to name in a service or a hook, and to start helpers with in a hub that runs for weeks. */
export const NODE_PROGRAM = lastingPath(process.execPath);
