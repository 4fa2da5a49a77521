import { titleOf } from '../ranking/digest.ts';
import type { Outline } from '../symbols/outline.ts';
import { cutIntoPassages } from '../symbols/passages.ts';
import type { SourceText } from '../symbols/source-text.ts';

const MAX_TEXT_LENGTH = 4000;

/** What a model is shown of each passage: where it stands, then what it says. */
export function passageTexts(path: string, source: SourceText, outline: Outline): string[] {
  const { title } = titleOf(path);
  return cutIntoPassages(source, outline).passages.map(({ chunk, text }) => {
    const name = outline.symbols[chunk]?.qualifiedName ?? '';
    return `${title} ${name}\n${text.slice(0, MAX_TEXT_LENGTH)}`;
  });
}
