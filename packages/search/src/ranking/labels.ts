/** A chunk's texts as one. They are much of an index, so the name that all three have is kept once. */
import type { Chunk } from '../symbols/outline.ts';

type Texts = Pick<Chunk, 'name' | 'key' | 'signature'>;

const NAME_MARK = '\x01';

export function labelOf({ name, key, signature }: Texts): string {
  const shorten = (text: string): string => (name === '' ? text : text.replace(name, NAME_MARK));
  return [name, shorten(key), shorten(signature)].join('\0');
}

export function textsIn(label: string): Texts {
  const [name = '', key = '', signature = ''] = label.split('\0');
  const restore = (text: string): string => text.replace(NAME_MARK, () => name);
  return { name, key: restore(key), signature: restore(signature) };
}
