export const MAX_AUTHOR_LENGTH = 200;

/** A memo or a plan that a merge has brought or changed. */
export interface Arrival {
  id: string;
  title: string;
  /** As the sender gives it. An archive has none for what its own hub wrote. */
  author?: string;
  outcome: 'new' | 'updated' | 'conflict';
  /** What a person should look at, in sentences. */
  notes: string[];
}

/** One for each id. A later revision may have settled the conflict that an earlier one brought. */
export function foldArrivals(arrivals: Arrival[]): Arrival[] {
  const byId = new Map<string, Arrival>();
  for (const arrival of arrivals) {
    const isNew = byId.get(arrival.id)?.outcome === 'new' && arrival.outcome === 'updated';
    byId.set(arrival.id, isNew ? { ...arrival, outcome: 'new' } : arrival);
  }
  return [...byId.values()];
}

/** Anyone can give any name, so it is quoted like other text of theirs. */
export function fromAuthor(author: string): string {
  return `from ${JSON.stringify(author)}`;
}

/** Who had a hand in a record that came from another hub. Each name is as its sender gives it. */
export interface Authors {
  /** Who changed it last on another hub. */
  author?: string;
  /** Who wrote it first, if that is someone else. */
  first_author?: string;
  /** This hub has changed it since. */
  edited_here?: true;
}

export function bylineOf({ author, first_author, edited_here }: Authors): string | undefined {
  if (!author) return undefined;
  const first = first_author ? `, first written by ${JSON.stringify(first_author)}` : '';
  return `${fromAuthor(author)}${first}${edited_here ? ', changed here' : ''}`;
}

export function renderArrival({ id, title, author, outcome, notes }: Arrival): string[] {
  const line = `  ${outcome.padEnd(8)} ${id}${author ? ` ${fromAuthor(author)}` : ''}: ${title}`;
  return [line, ...notes.map((note) => `    ${note}`)];
}
