/**
 * What the command line last learned of a project's remote. The hub uses no Git transport, so this
 * file in the Git directory is how its briefing knows that there is something to fetch.
 */
import path from 'node:path';
import { findGitLayout } from '../files/git-layout.ts';
import { readIfPresent } from '../files/if-present.ts';
import { sha256Hex } from '../ids.ts';
import { isRecord, parsedOrUndefined } from '../json.ts';

export const SHARED_REF = 'refs/repohub/shared';

export interface SyncMark {
  /** The remote's commit that the last sync merged or pushed. */
  merged?: string;
  /** When the remote was last asked, in epoch ms. */
  askedAt?: number;
  /** It had another commit then. */
  isBehind?: boolean;
}

export interface SyncPlace {
  ref: string;
  markFile: string;
}

/** Undefined outside Git. Paths start at a project's folder, so a subfolder has a ref of its own. */
export function syncPlaceOf(root: string): SyncPlace | undefined {
  const layout = findGitLayout(root);
  if (!layout) return undefined;
  const folder = path.relative(layout.top, root).normalize();
  const suffix = folder === '' ? '' : `-${sha256Hex(folder).slice(0, 16)}`;
  return {
    ref: `${SHARED_REF}${suffix}`,
    markFile: path.join(layout.commonDir, 'repohub', `sync${suffix}.json`),
  };
}

export function readSyncMark({ markFile }: SyncPlace): SyncMark {
  const mark = parsedOrUndefined(readIfPresent(markFile) ?? '');
  return isRecord(mark) ? mark : {};
}
