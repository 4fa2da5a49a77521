import { randomUUID } from 'node:crypto';
import { chmodSync, constants, linkSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import path from 'node:path';
import { hexOf } from '@repohub/core';
import type { WorktreeView } from '../checks/worktree-view.ts';

/** Copies of outputs, each stored once under its hash. An artifact is a hard link to one. */
export class Blobs {
  constructor(readonly folder: string) {}

  fileOf(identity: string): string {
    return path.join(this.folder, hexOf(identity));
  }

  async isIntact(view: WorktreeView, identity: string): Promise<boolean> {
    return (await view.contentHashOf(this.fileOf(identity))) === identity;
  }

  /** False if the file changed while it was copied. */
  async add(view: WorktreeView, file: string, identity: string): Promise<boolean> {
    if (await this.isIntact(view, identity)) return true;
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const copy = path.join(this.folder, `copy-${randomUUID()}`);
    try {
      await copyFile(file, copy, constants.COPYFILE_FICLONE);
      chmodSync(copy, 0o600);
      if ((await view.contentHashOf(copy)) !== identity) return false;
      renameSync(copy, this.fileOf(identity));
      return true;
    } finally {
      rmSync(copy, { force: true });
    }
  }

  linkInto(folder: string, identity: string): void {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    linkSync(this.fileOf(identity), path.join(folder, hexOf(identity)));
  }
}
