import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { sha256Hex } from '@repohub/core';
import { changeOf, type FileChange } from './file-changes.ts';
import { packaged } from './set-up.ts';

const SEAL = /\n<!-- repohub connect keeps this file current until you edit it: (\w+) -->\n$/;

/** Copies of the package's skills. One that the person has edited is theirs, and stays. */
export function skillChanges(folder: string, isRemoval: boolean): FileChange[] {
  const source = packaged('../skills');
  return readdirSync(source).map((name) => {
    const current = readFileSync(path.join(source, name, 'SKILL.md'), 'utf8');
    return changeOf(path.join(folder, name, 'SKILL.md'), (text) => {
      const copy = text.replaceAll('\r\n', '\n');
      const isOurs =
        copy === '' || copy === current || SEAL.exec(copy)?.[1] === hashOf(copy.replace(SEAL, ''));
      if (!isOurs) return text;
      if (isRemoval) return '';
      return `${current}\n<!-- repohub connect keeps this file current until you edit it: ${hashOf(current)} -->\n`;
    });
  });
}

function hashOf(text: string): string {
  return sha256Hex(text).slice(0, 12);
}
