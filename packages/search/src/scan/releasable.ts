/**
 * Results of many megabytes come and go with each search. Ordinary buffers wait for the garbage
 * collector, and then for malloc, which seldom returns memory to the system. A resizable buffer is
 * mapped from the system directly, and shrinking it gives the memory back at once.
 */
const MIN_MAPPED_BYTES = 32_768;

export function releasableCopy(source: ArrayBuffer, length: number): ArrayBuffer {
  const copy = new ArrayBuffer(
    length,
    length < MIN_MAPPED_BYTES ? undefined : { maxByteLength: length },
  );
  new Uint8Array(copy).set(new Uint8Array(source, 0, length));
  return copy;
}

export function release({ buffer }: ArrayBufferView): void {
  if (buffer instanceof ArrayBuffer && buffer.resizable) buffer.resize(0);
}
