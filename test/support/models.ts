/** The words of each row mean the same to the tests' model, and nothing like another row's. */
const MEANINGS = [
  ['car', 'automobile', 'vehicle'],
  ['dog', 'puppy', 'hound'],
  ['money', 'cash', 'payment'],
];
/** Not a multiple of the kernel's width, so that padding is exercised. */
export const DIMENSIONS = 21;

const HALF_OF_ONE = 0x3c00;
const columnOf = (meaning: number): number => DIMENSIONS - 1 - meaning * 9;

/** The files of a Model2Vec model with a table of float16. */
export function tinyModel(): Record<string, Buffer> {
  const words = ['[UNK]', ...MEANINGS.flat()];
  const table = new Uint16Array(words.length * DIMENSIONS);
  MEANINGS.forEach((row, meaning) => {
    for (const word of row)
      table[words.indexOf(word) * DIMENSIONS + columnOf(meaning)] = HALF_OF_ONE;
  });
  const embeddings = {
    dtype: 'F16',
    shape: [words.length, DIMENSIONS],
    data_offsets: [0, table.byteLength],
  };
  const header = Buffer.from(JSON.stringify({ embeddings }));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(header.length));
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: 'BertNormalizer', lowercase: true },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: null,
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
    },
  };
  return {
    'model.safetensors': Buffer.concat([length, header, Buffer.from(table.buffer)]),
    'tokenizer.json': Buffer.from(JSON.stringify(tokenizer)),
  };
}

/** What a service with the same model would answer. */
export function vectorOf(text: string): number[] {
  return MEANINGS.map((row) => row.filter((word) => text.toLowerCase().includes(word)).length);
}
