/**
 * Rust's regex engine, which ripgrep uses too, and which runs in linear time. Its WASM build keeps
 * up to half a megabyte of each pattern even after `free`, so the whole instance is replaced instead.
 */
import { createRequire } from 'node:module';
import type * as rregex from 'rregex';

const MAX_GROWTH_BYTES = 16 * 1024 * 1024;

type Library = typeof rregex & { __wasm: { memory: WebAssembly.Memory } };

class Engine {
  readonly library = loadAnew();
  readonly compiled = new Map<string, rregex.RRegex>();
  bytesAtLastCompile = 0;

  get bytes(): number {
    return this.library.__wasm.memory.buffer.byteLength;
  }

  /** A known pattern is compiled again only if matching has leaked, however large it is itself. */
  isSpentFor(source: string): boolean {
    const accepted = this.compiled.has(source) ? this.bytesAtLastCompile : 0;
    return this.bytes - accepted > MAX_GROWTH_BYTES;
  }
}

let engine: Engine | undefined;

/** The result stays valid while it is held, and keeps its instance alive. Never `free` it. */
export function compileRegex(source: string): rregex.RRegex {
  if (!engine || engine.isSpentFor(source)) engine = new Engine();
  const known = engine.compiled.get(source);
  if (known) return known;

  const regex = new engine.library.RRegex(source);
  engine.compiled.set(source, regex);
  engine.bytesAtLastCompile = engine.bytes;
  return regex;
}

export function escapeRegex(text: string): string {
  engine ??= new Engine();
  return engine.library.escape(text);
}

function loadAnew(): Library {
  // A `require` that stayed would list every instance among its children.
  const load = createRequire(import.meta.url);
  const library: Library = load('rregex');
  delete load.cache[load.resolve('rregex')];
  return library;
}
