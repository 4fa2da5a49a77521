import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

/** The skills are read from the installed package, so they are never older than the hub. */
export const SKILLS_FOLDER = fileURLToPath(new URL('../../skills', import.meta.url));

export interface Skill {
  name: string;
  description: string;
  path: string;
  content: string;
}

export function packagedSkills(): Skill[] {
  return readdirSync(SKILLS_FOLDER).map((name) => {
    const file = path.join(SKILLS_FOLDER, name, 'SKILL.md');
    const [, description = '', content = ''] =
      /^description: (.*)\n---\n([\s\S]*)/m.exec(readFileSync(file, 'utf8')) ?? [];
    return { name, description, path: file, content };
  });
}
