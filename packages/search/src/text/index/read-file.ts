/** Reads a file for the text index, and tells which file and which text that was. */
import { createHash } from 'node:crypto';
import { closeSync, fstatSync } from 'node:fs';
import { systemCode } from '@repohub/core';
import { openForReading } from '@repohub/core/contents';
import { type FileStamp, isSettled, linkStatIfPresent } from '@repohub/core/files';
import { openText } from '@repohub/core/text';
import { Trait } from '../scan/traits.ts';
import { readThroughWindow, TEXT_START, type WindowText, window } from '../scan/window.ts';
import { DIGEST_FIELDS, type FileFacts, STAMP_FIELDS } from './segment-format.ts';

const DIGEST_FIELD_BYTES = 6;

export interface FileList {
  root: string;
  encoding: string;
  /** Joined by NUL. */
  paths: string;
}

type Visitor = (text: WindowText, slot: number, size: number) => void;

/** A file that changed around the time it was read gets a stamp and a digest that match nothing. */
export function readFiles({ root, encoding, paths }: FileList, visit?: Visitor): FileFacts {
  const files = paths.split('\0');
  const facts: FileFacts = {
    stamps: new Float64Array(files.length * STAMP_FIELDS).fill(Number.NaN),
    digests: new Float64Array(files.length * DIGEST_FIELDS).fill(Number.NaN),
    traits: new Uint8Array(files.length),
  };
  files.forEach((file, slot) => {
    const { traits, stamp, digest } = readFile(`${root}/${file}`, encoding, (text, size) =>
      visit?.(text, slot, size),
    );
    facts.traits[slot] = traits;
    if (stamp)
      facts.stamps.set([stamp.size, stamp.mtimeMs, stamp.ctimeMs, stamp.ino], slot * STAMP_FIELDS);
    for (let field = 0; digest && field < DIGEST_FIELDS; field++)
      facts.digests[slot * DIGEST_FIELDS + field] = digest.readUIntLE(
        field * DIGEST_FIELD_BYTES,
        DIGEST_FIELD_BYTES,
      );
  });
  return facts;
}

function readFile(
  file: string,
  encoding: string,
  visit: (text: WindowText, size: number) => void,
): { traits: number; stamp?: FileStamp; digest?: Buffer } {
  let descriptor: number | undefined;
  try {
    descriptor = openForReading(file);
    const startedAt = Date.now();
    const { size } = fstatSync(descriptor);
    const source = openText(descriptor, encoding);
    const hash = createHash('sha256');
    const traits = readThroughWindow(source, (text) => {
      hash.update(window.bytes.subarray(TEXT_START, text.end));
      visit(text, size);
      return true;
    });
    // The stamp is taken after the read. If it is older than the read, nothing was written
    // meanwhile.
    const stamp = fstatSync(descriptor);
    if (!isSettled(stamp, startedAt) || happenedSince(stamp.ctimeMs, startedAt)) return { traits };
    return { traits, stamp, digest: hash.update(`\0${traits} ${source.startOffset}`).digest() };
  } catch (error) {
    if (!systemCode(error)) throw error;
    return { traits: Trait.unindexed, stamp: linkStatIfPresent(file) };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function happenedSince(time: number, startedAt: number): boolean {
  return time >= startedAt && time <= Date.now() + 1;
}
