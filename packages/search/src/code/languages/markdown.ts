import { preview } from '@repohub/core';
import {
  type CodeSymbol,
  emptyOutline,
  MAX_SIGNATURE_LENGTH,
  NO_PARENT,
  type Outline,
} from '../symbols/outline.ts';
import type { SourceText } from '../symbols/source-text.ts';
import type { Language } from './language.ts';

const FENCE = /^\s*(`{3,}|~{3,})(.*)/;
const HASH_HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^ {0,3}(?:(=+)|-{2,})$/;
const NOT_A_TITLE = /^(?: {4}|\s*(?:[-*+>|<]|\d+\.|$))/;

interface Heading {
  line: number;
  level: number;
  title: string;
}

export const markdown: Language = {
  name: 'markdown',
  endings: ['md', 'markdown', 'mdx'],
  parser: outlineOf,
  imports: null,
  roles: { docs: /./ },
};

/** A section runs from its heading to the next of the same or a higher level. */
function outlineOf(source: SourceText): Outline {
  const symbols: CodeSymbol[] = [];
  const open: { level: number; index: number }[] = [];
  const lastLine = lastFilledLine(source, source.lineCount);
  for (const { line, level, title } of headingsOf(source)) {
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      (symbols[last.index] as CodeSymbol).endLine = lastFilledLine(source, line - 1);
      open.pop();
    }
    const name = preview(title, MAX_SIGNATURE_LENGTH);
    // A key holds the headings above it, since a changelog repeats the same ones under each version.
    // The page's title is left out, because every key would have it.
    const around = open.filter((each) => each.level > 1).map(({ index }) => symbols[index]?.name);
    symbols.push({
      key: [...around, name].join('.'),
      name,
      qualifiedName: name,
      kind: 'Section',
      signature: `${'#'.repeat(level)} ${name}`,
      nameAt: source.startOf(line),
      line,
      startLine: line,
      docLine: line,
      endLine: lastLine,
      isDeclaration: false,
      parent: open.at(-1)?.index ?? NO_PARENT,
    });
    open.push({ level, index: symbols.length - 1 });
  }
  return { ...emptyOutline(), symbols };
}

function* headingsOf(source: SourceText): Generator<Heading> {
  let openFence: string | undefined;
  let paragraphLines = 0;
  for (let line = firstAfterFrontMatter(source); line <= source.lineCount; line++) {
    const text = source.lines(line).trimEnd();
    const [, fence, afterFence] = FENCE.exec(text) ?? [];
    const [, hashes, title] = HASH_HEADING.exec(text) ?? [];
    const underline = paragraphLines === 1 ? UNDERLINE.exec(text) : null;
    if (openFence) {
      if (fence?.startsWith(openFence) && !afterFence) openFence = undefined;
    } else if (fence && !afterFence?.includes('`')) {
      openFence = fence;
    } else if (hashes && title) {
      yield { line, level: hashes.length, title: title.replace(/ #+$/, '') };
    } else if (underline) {
      yield { line: line - 1, level: underline[1] ? 1 : 2, title: source.lines(line - 1) };
    } else if (!NOT_A_TITLE.test(text)) {
      paragraphLines++;
      continue;
    }
    paragraphLines = 0;
  }
}

function firstAfterFrontMatter(source: SourceText): number {
  const end = source.text.startsWith('---\n') ? source.text.indexOf('\n---', 3) : -1;
  return end < 0 ? 1 : source.lineAt(end + 1) + 1;
}

function lastFilledLine(source: SourceText, from: number): number {
  let line = from;
  while (line > 1 && source.lines(line).trim() === '') line--;
  return line;
}
