/** What reading a file showed about it, as bits. */
export const Trait = {
  /** A NUL near its start: none of it is searched. */
  binary: 1,
  /** A NUL further in: it is searched up to there. */
  binaryTail: 2,
  crlf: 4,
  /** Read as UTF-8, it has invalid bytes. */
  notUtf8: 8,
  /** Another encoding would read it differently. */
  nonAscii: 16,
  /** Positions in its index blocks are not positions in the file, so it is always read whole. */
  readWhole: 32,
  /** The index knows nothing of its text, so every search reads it. */
  unindexed: 64,
} as const;

/** The traits that a reply may have to mention. */
export const REPORTED_TRAITS = ['binary', 'binaryTail', 'crlf', 'notUtf8'] as const;
export type ReportedTrait = (typeof REPORTED_TRAITS)[number];

/** A number of files, and the first few of them by name. */
export interface Tally {
  count: number;
  examples: string[];
}

/** What a search met besides matches. */
export type Notes = Partial<Record<ReportedTrait | 'unreadable', Tally>>;

const MAX_EXAMPLES = 3;

export function note(notes: Notes, subject: keyof Notes, example: string): void {
  notes[subject] ??= { count: 0, examples: [] };
  const tally = notes[subject];
  tally.count++;
  if (tally.examples.length < MAX_EXAMPLES) tally.examples.push(example);
}

export function mergeNotes(into: Notes, from: Notes, prefix = ''): void {
  for (const [subject, tally] of Object.entries(from) as [keyof Notes, Tally][]) {
    const known = into[subject] ?? { count: 0, examples: [] };
    const examples = [...known.examples, ...tally.examples.map((example) => prefix + example)];
    into[subject] = { count: known.count + tally.count, examples: examples.slice(0, MAX_EXAMPLES) };
  }
}
