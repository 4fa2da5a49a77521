/**
 * What the tests of bad input share. They are short and repeatable unless `REPOHUB_FUZZ` is set:
 * `REPOHUB_FUZZ=7x50` takes the seed 7 and fifty times as many runs.
 */
import fc from 'fast-check';

const setting = /^(\d+)(?:x(\d+))?$/.exec(process.env.REPOHUB_FUZZ || '1');
if (!setting) throw new Error('REPOHUB_FUZZ must be SEED or SEEDxTIMES, such as 7x50.');
const SEED = Number(setting[1]);
const TIMES = Number(setting[2] ?? 1);

export const IS_LONG_FORM = Boolean(process.env.REPOHUB_FUZZ);

/** fast-check's parameters for a property that usually has so many runs. */
export function runs(usual: number): { seed: number; numRuns: number } {
  return { seed: SEED, numRuns: usual * TIMES };
}

/** Texts that often meet an assumption: of a number, an object's key, a character or a line. */
export const oddText = fc.constantFrom(
  ...['', ' ', '\0', '\n', '\r', '\r\n', '\t', '\x1b[31m', '\u2028', '\uFEFF', '\uFFFD'],
  ...['\ud800', '\udc00', '😀', 'İ', 'ß', 'ǅ', 'e\u0301', '한글', '漢字', 'ﷺ'],
  ...['__proto__', 'constructor', 'toString', 'length', 'null', 'undefined', 'NaN', 'true'],
  ...['0', '-1', '1.5', '1e999', '4294967296', '9007199254740993', '9'.repeat(400)],
  ...['"', "'", '\\', '%', '%00', '%ff', '$&', '*', '**', '?', '!', '#', ':', '-', '--', '.'],
  ...['(', ')', '[', ']', '{', '}', '<', '>', '&', '|', ',', '=', '@', '^', '+'],
);

/** Some pieces of a format's syntax in any order, with odd texts between them. */
export function jumbleOf(pieces: string[], maxLength = 12): fc.Arbitrary<string> {
  const piece = fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 6 }, oddText);
  return fc.array(piece, { maxLength, size: 'max' }).map((chosen) => chosen.join(''));
}

/** One of the samples, with up to three stretches cut out, repeated or replaced. */
export function damagedBytes(...samples: (string | Buffer)[]): fc.Arbitrary<Buffer> {
  return fc.constantFrom(...samples.map((sample) => Buffer.from(sample))).chain((sample) => {
    const stretch = fc.record({
      at: fc.noBias(fc.nat(sample.length)),
      length: fc.nat(12),
      copies: fc.nat(2),
      inserted: fc.oneof(fc.constant(''), oddText, fc.uint8Array({ maxLength: 4 })),
    });
    return fc.array(stretch, { maxLength: 3 }).map((stretches) => {
      let bytes = sample;
      for (const { at, length, copies, inserted } of stretches) {
        const repeated = Array(copies).fill(bytes.subarray(at, at + length));
        const parts = [bytes.subarray(0, at), ...repeated, Buffer.from(inserted)];
        bytes = Buffer.concat([...parts, bytes.subarray(at + length)]);
      }
      return bytes;
    });
  });
}

export function damagedText(...samples: string[]): fc.Arbitrary<string> {
  return damagedBytes(...samples).map(String);
}

const oddValue = fc.oneof(
  oddText,
  fc.constantFrom<unknown>(undefined, null, true, 0, -1, 2, 0.5, 2 ** 53, 1e308, [], {}, [null]),
  fc.jsonValue({ maxDepth: 2 }),
);

/** The value with one of its parts, at any depth, left out or replaced. It stays JSON. */
export function damagedValue(value: unknown): fc.Arbitrary<unknown> {
  if (typeof value !== 'object' || value === null) return oddValue;
  const changes = Object.entries(value).map(([key, inner]) => ({
    weight: JSON.stringify(inner ?? null).length,
    arbitrary: damagedValue(inner).map((changed) =>
      Array.isArray(value) ? value.with(Number(key), changed) : { ...value, [key]: changed },
    ),
  }));
  return fc.oneof(oddValue, ...changes);
}

export function damagedJson(value: unknown): fc.Arbitrary<string> {
  const json = JSON.stringify(value);
  const wellFormed = damagedValue(value).map((changed) => JSON.stringify(changed) ?? json);
  return fc.oneof({ arbitrary: wellFormed, weight: 3 }, damagedText(json));
}

/** The bytes in pieces, as a stream might bring them. */
export function inPieces(bytes: Buffer, lengths: number[]): Buffer[] {
  const pieces: Buffer[] = [];
  for (let at = 0; at < bytes.length; at += (pieces.at(-1) as Buffer).length) {
    pieces.push(bytes.subarray(at, at + (lengths[pieces.length % lengths.length] as number)));
  }
  return pieces;
}

export const pieceLengths = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

/**
 * Holds that `read` gives a result or throws a `Refusal`, whatever the input. Both must happen, or
 * the inputs do not get far enough into the reader to show anything.
 */
export async function assertReadsOrRefuses<Input>(
  inputs: fc.Arbitrary<Input>,
  read: (input: Input) => unknown,
  Refusal: new (...args: never[]) => Error,
  usualRuns = 80,
): Promise<void> {
  const outcomes = new Set<string>();
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await read(input);
      outcomes.add('read');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      outcomes.add('refused');
    }
  });
  await fc.assert(property, runs(usualRuns));
  if (outcomes.size < 2) throw new Error(`Every input was ${[...outcomes]}.`);
}
