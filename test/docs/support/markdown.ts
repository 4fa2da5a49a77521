/** Finds the examples in the README, the docs and the skills. */
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { REPOSITORY } from '../../support/source-names.ts';

export interface Example {
  kind: 'command' | 'json' | 'yaml';
  text: string;
  /** The tool that a JSON example names, before it or in a comment after it. */
  tool?: string;
  /** What the page gives as its answer. */
  shown: string;
}

const CODE_BLOCK = /^```(\w*)\n([\s\S]*?)^```$/gm;
/** `transcripts.test.ts` runs their `console` blocks in a real shell, and compares each line. */
const TRANSCRIPT_PAGES = ['README.md', 'docs/tutorial.md'];

export function pages(): string[] {
  const inFolder = (folder: string): string[] =>
    readdirSync(path.join(REPOSITORY, folder), { recursive: true })
      .map((name) => `${folder}/${name}`)
      .filter((file) => file.endsWith('.md'));
  return ['README.md', 'SECURITY.md', 'AGENTS.md', ...inFolder('docs'), ...inFolder('skills')];
}

export function textOfPage(page: string): string {
  return readFileSync(path.join(REPOSITORY, page), 'utf8');
}

/** What stands between single backticks. */
export function inlineCodeIn(page: string): string[] {
  const prose = textOfPage(page).replace(CODE_BLOCK, '');
  return [...prose.matchAll(/`([^`]+)`/g)].map(([, code = '']) => code.replace(/\s+/g, ' '));
}

export function blocksIn(page: string): { language: string; block: string }[] {
  const found = [...textOfPage(page).matchAll(CODE_BLOCK)];
  return found.map(([, language = '', block = '']) => ({ language, block }));
}

export function examplesIn(page: string): Example[] {
  return blocksIn(page).flatMap(({ language, block }) => {
    if (language === 'console' && TRANSCRIPT_PAGES.includes(page)) return [];
    if (language === 'sh') return commandsIn(block);
    if (language === 'yaml') return [{ kind: 'yaml', text: block, shown: '' }];
    if (language === 'json' || language === 'jsonc') return objectsIn(block);
    return exchangesIn(block);
  });
}

function commandsIn(block: string): Example[] {
  const lines = block.split(/(?<!\\)\n/).filter((line) => /^\s*[^#\s]/.test(line));
  return lines.map((text) => ({ kind: 'command', text, shown: '' }));
}

/** Each starts with a brace at the start of a line. */
function objectsIn(block: string): Example[] {
  return block.split(/^(?=\{)/m).map((text) => {
    const tool = /\}\s*\/\/ (\w+)\s*$/.exec(text)?.[1];
    return { kind: 'json', text, tool, shown: '' };
  });
}

/**
 * A call, whose further lines are indented, and then its answer, which may be a numbered list.
 * Other blocks are only pictures.
 */
export function exchangesIn(block: string): Example[] {
  return block.split(/^(?=\$ |\w+ \{)/m).flatMap((part): Example[] => {
    const [, prompt, text = '', shown = ''] =
      /^(\$|\w+(?= \{)) (.*(?:\n (?!1\. ).*)*)\n([\s\S]*)$/.exec(part) ?? [];
    if (!prompt) return [];
    return [
      prompt === '$'
        ? { kind: 'command', text, shown }
        : { kind: 'json', text, shown, tool: prompt },
    ];
  });
}
