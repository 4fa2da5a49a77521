/** Adds what is new to interface.json. It refuses to drop or narrow anything. */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { brokenPromises } from './support/compare.ts';
import { presentInterface, releasedInterface, saveInterface } from './support/snapshot.ts';

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'repohub-interface-')));
const present = await presentInterface(scratch).finally(() => rmSync(scratch, { recursive: true }));
const broken = brokenPromises(releasedInterface(), present);
if (broken.length === 0) {
  saveInterface(present);
} else {
  console.error(`Nothing was written, since these promises are broken:\n${broken.join('\n')}`);
  process.exitCode = 1;
}
