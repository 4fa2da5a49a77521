import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  assertReadsOrRefuses,
  damagedBytes,
  damagedJson,
} from '../../../../../test/support/fuzzing.ts';
import { readTensor, TensorError } from './safetensors.ts';

const HEADER = { rows: { dtype: 'F16', shape: [2, 3], data_offsets: [4, 16] } };

function fileWith(header) {
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(Buffer.byteLength(header)));
  return Buffer.concat([length, Buffer.from(header), Buffer.alloc(16, 1)]);
}

it('gives a tensor whose every number is in the file, or says what is wrong', async () => {
  const whole = fileWith(JSON.stringify(HEADER));
  const files = fc.oneof(
    damagedJson(HEADER).map(fileWith),
    damagedBytes(whole),
    fc.nat(whole.length).map((length) => whole.subarray(0, length)),
  );
  const readLast = (file) => {
    const tensor = readTensor(file, 'rows');
    const count = tensor?.shape.reduce((product, size) => product * size, 1);
    if (count) expect(tensor.at(count - 1)).toBeTypeOf('number');
  };
  await assertReadsOrRefuses(files, readLast, TensorError, 300);
});
