/** Keeps a hub that runs for days from holding much more memory than it uses. */
import { setFlagsFromString } from 'node:v8';

/** From glibc's malloc.h. */
const MALLOC_OPTIONS = { trimThreshold: -1, mmapThreshold: -3, arenaMax: -8 };
const KIB = 1024;
const TRIM_INTERVAL_MS = 15_000;

/**
 * glibc gives each thread an arena that stays as large as it ever was, and keeps ever larger blocks
 * there. It returns free pages from the middle of an arena only when it is asked to. Call this before
 * any thread starts.
 */
export async function limitAllocator(): Promise<void> {
  if (process.platform !== 'linux') return;
  try {
    const { default: koffi } = await import('koffi');
    const libc = koffi.load('libc.so.6');
    const mallopt = libc.func('int mallopt(int option, int value)');
    const trim = libc.func('int malloc_trim(size_t spare)');
    mallopt(MALLOC_OPTIONS.arenaMax, 2);
    mallopt(MALLOC_OPTIONS.mmapThreshold, 512 * KIB);
    mallopt(MALLOC_OPTIONS.trimThreshold, 4096 * KIB);
    setInterval(() => trim.async(0, () => undefined), TRIM_INTERVAL_MS).unref();
  } catch {
    // Another C library needs none of this, and without the optional package the hub is only larger.
  }
}

/**
 * By default V8 lets each thread's heap grow to several times what is live. That suits the start,
 * when nearly all that is allocated stays, and wastes memory in the days after.
 */
export function keepHeapsSmall(): void {
  setFlagsFromString('--heap-growing-percent=40');
}
