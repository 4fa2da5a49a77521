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

  /** For a known pattern only later growth counts, or a large one would be compiled at every use. */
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

/** What a caller searches for. */
export interface TextPattern {
  text: string;
  isRegex: boolean;
  caseSensitive: boolean;
}

/** Compiles the pattern with the flags that ripgrep would give it. */
export function compilePattern({ text, isRegex, caseSensitive }: TextPattern): rregex.RRegex {
  return compileRegex(`(?${caseSensitive ? 'm' : 'im'})(?:${isRegex ? text : escapeRegex(text)})`);
}

/** Turns the error message of the engine, or of ripgrep, into a refusal for the caller. */
export function invalidRegexMessage(pattern: string, complaint: string): string {
  const reported = /^error: (.+)$/m.exec(complaint)?.[1] ?? complaint.split('\n')[0] ?? '';
  // A last backslash escapes the bracket that wraps the pattern, so the engine blames the bracket.
  const cause = /(?<!\\)(?:\\\\)*\\$/.test(pattern)
    ? 'it ends in a backslash'
    : reported.replace(/^rg: |\.$/g, '');
  return `pattern is not a valid regex: ${cause}. The syntax is Rust's, without look-around or backreferences.`;
}
