import type { Finding } from '@repohub/core';

/** A plan's check: where it runs, its command line, and the scripts behind it. */
export interface CheckSetUp {
  ref: string;
  folder: string;
  words: string[];
  scripts: { file: string; key?: string }[];
}

/** `checks` has the refs that it concerns. Without it, it concerns all. */
export type Weakening = Finding & { checks?: string[] };
