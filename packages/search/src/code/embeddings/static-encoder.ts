import { Tokenizer } from '@huggingface/tokenizers';
import { emptyVectors, storeDirection, strideOf, type Vectors } from '../ranking/vectors.ts';
import type { StaticTable } from './static-table.ts';

/** As in Model2Vec. */
const MAX_TOKENS = 512;
const REMEMBERED_WORDS = 60_000;

/** A text's vector is the mean of its tokens' rows. */
export class StaticEncoder {
  readonly batchSize = 1024;
  private readonly tokenizer: Tokenizer;
  /** No token spans two of its matches. */
  private readonly pieces: RegExp;
  private readonly unknownId: number | undefined;
  private readonly tokensByWord = new Map<string, number[]>();
  /** How often each token occurs in the current text. All are zero between calls. */
  private readonly counts: Uint16Array;

  constructor(readonly table: StaticTable) {
    const description = JSON.parse(Buffer.from(table.tokenizerJson).toString());
    const { unk_id, unk_token } = description.model;
    this.tokenizer = new Tokenizer(description, {});
    const cutsAtPunctuation = description.pre_tokenizer?.type === 'BertPreTokenizer';
    this.pieces = cutsAtPunctuation ? /[A-Za-z\d\u0080-\uffff]+|\S/g : /\S+/g;
    this.unknownId = unk_id ?? (unk_token ? this.tokenizer.token_to_id(unk_token) : undefined);
    this.counts = new Uint16Array(table.rows.scales.length);
  }

  /** The text goes to the model as it is written, as in its training. Each piece is tokenized only once. */
  embed(texts: string[]): Vectors {
    const vectors = emptyVectors(texts.length, this.table.rows.dimensions);
    for (const [row, text] of texts.entries())
      storeDirection(vectors, row, this.sumOf(text.match(this.pieces) ?? []));
    return vectors;
  }

  embedOne(text: string): Vectors {
    return this.embed([text]);
  }

  sumOf(words: string[]): Float32Array {
    const { counts } = this;
    const distinct: number[] = [];
    let room = MAX_TOKENS;
    for (let at = 0; at < words.length && room > 0; at++) {
      for (const token of this.tokensOf(words[at] as string)) {
        if (room-- > 0 && (counts[token] as number)++ === 0) distinct.push(token);
      }
    }

    const { dimensions, codes, scales } = this.table.rows;
    const stride = strideOf(dimensions);
    const sum = new Float32Array(dimensions);
    // Taking a count resets it, so a token that is paired with itself is added only once.
    const take = (token: number): number => {
      const factor = (counts[token] as number) * (scales[token] as number);
      counts[token] = 0;
      return factor;
    };
    // Two rows a pass halve the writes, which are most of the cost.
    for (let next = 0; next < distinct.length; next += 2) {
      const first = distinct[next] as number;
      const second = distinct[next + 1] ?? first;
      const [firstFactor, secondFactor] = [take(first), take(second)];
      const [firstAt, secondAt] = [first * stride, second * stride];
      for (let at = 0; at < dimensions; at++) {
        (sum[at] as number) +=
          firstFactor * (codes[firstAt + at] as number) +
          secondFactor * (codes[secondAt + at] as number);
      }
    }
    return sum;
  }

  private tokensOf(word: string): number[] {
    let tokens = this.tokensByWord.get(word);
    if (!tokens) {
      const ids: number[] = this.tokenizer.encode(word, { add_special_tokens: false }).ids;
      tokens = ids.filter((id) => id !== this.unknownId && id < this.counts.length);
      if (this.tokensByWord.size >= REMEMBERED_WORDS) this.tokensByWord.clear();
      this.tokensByWord.set(word, tokens);
    }
    return tokens;
  }
}
