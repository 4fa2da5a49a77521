import { closeSync, fstatSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { openForReading } from '@repohub/core/contents';
import { linkStatIfPresent } from '@repohub/core/files';
import { openText, UTF8 } from '@repohub/core/text';
import { readSlice } from '../runs/read-slice.ts';
import { SAMPLE_BYTES } from './printed-tests.ts';

/** The start and the end of a file, by which its format is told. Empty for what is no regular file. */
export function sampleOf(file: string): string {
  if (!linkStatIfPresent(file)?.isFile()) return '';
  const descriptor = openForReading(file);
  try {
    const head = Buffer.allocUnsafe(SAMPLE_BYTES);
    const start = head.subarray(0, openText(descriptor, UTF8).read(head, 0, head.length));
    const isLong = fstatSync(descriptor).size > SAMPLE_BYTES;
    const end = isLong ? readSlice(file, -SAMPLE_BYTES, SAMPLE_BYTES).bytes : '';
    return stripVTControlCharacters(`${start}\n${end}`);
  } finally {
    closeSync(descriptor);
  }
}
