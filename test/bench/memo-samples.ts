import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import fc from 'fast-check';

const SOURCE_FILES = 4000;
const PASSAGE_LINES = 12;
const ANCHORED_SHARE = 0.1;
const TOPIC_SHARE = 0.3;

export interface Passage {
  file: string;
  line: number;
  text: string;
}

/** Makes memos and queries from a corpus, so that words are as common as in real text. */
export class MemoSamples {
  private readonly passages: Passage[] = [];
  private readonly numbers = fc.sample(fc.noBias(fc.nat()), { seed: 1, numRuns: 1_000_003 });
  private drawn = 0;
  private made = 0;

  constructor(corpus: string) {
    const listing = execFileSync(rgPath, ['--files', '--sort=path', '--max-filesize=64K'], {
      cwd: corpus,
      maxBuffer: 2 ** 30,
    });
    const files = listing.toString().trimEnd().split('\n');
    for (let count = 0; count < SOURCE_FILES; count++) this.addPassages(corpus, this.pick(files));
  }

  /** The arguments of `memo_write`. */
  memo(isAnchored = this.chance(ANCHORED_SHARE)): object {
    const { file, line, text } = this.pick(this.passages);
    const topic = { topic_key: `topic-${this.made++}`, scope: path.dirname(file) };
    return {
      mode: 'create',
      title: wordsIn(text).slice(0, 6).join(' ').slice(0, 160),
      content: text,
      anchors: isAnchored ? [`${file}:${line}-${line + PASSAGE_LINES - 1}`] : [],
      ...(this.chance(TOPIC_SHARE) ? topic : {}),
    };
  }

  /** Words that stand together in some memo. A word is chosen as often as it is used. */
  query(wordCount: number): string {
    const words = wordsIn(this.pick(this.passages).text);
    return Array.from({ length: wordCount }, () => this.pick(words)).join(' ');
  }

  /** The words that are in the most memos. */
  commonestWords(count: number): string[] {
    const counts = new Map<string, number>();
    for (const { text } of this.passages) {
      for (const word of new Set(wordsIn(text))) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    const ranked = [...counts].sort((left, right) => right[1] - left[1]);
    return ranked.slice(0, count).map(([word]) => word);
  }

  private addPassages(corpus: string, file: string): void {
    const content = readFileSync(path.join(corpus, file), 'utf8');
    const lines = content.includes('\0') ? [] : content.split('\n').slice(0, -1);
    for (let start = 0; start + PASSAGE_LINES <= lines.length; start += PASSAGE_LINES) {
      const text = lines.slice(start, start + PASSAGE_LINES).join('\n');
      const isUsable = wordsIn(text).length >= 8 && text.length < 4000;
      if (isUsable) this.passages.push({ file, line: start + 1, text });
    }
  }

  private pick<Item>(items: Item[]): Item {
    const number = this.numbers[this.drawn++ % this.numbers.length] as number;
    return items[number % items.length] as Item;
  }

  private chance(share: number): boolean {
    return this.pick([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]) < share * 10;
  }
}

function wordsIn(text: string): string[] {
  return text.match(/[A-Za-z]\w{2,40}/g) ?? [];
}
