/**
 * Runners join a test's titles in their own ways: `cart > adds one`, `cart adds one` or
 * `TestCart/adds_one`. So a test is looked up by its words alone.
 */
export const TITLE_SEPARATOR = ' > ';

export function wordsOfName(name: string): string {
  return (
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(' ') ?? name
  );
}

/** The words of a test's title, then of that with the title before it, and so on. */
export function namesOfTest(key: string): string[] {
  const titles = key.replace(/~[0-9a-f]{6}(?:~\d+)?$/, '').split(TITLE_SEPARATOR);
  return titles.map((_, at) => wordsOfName(titles.slice(-at - 1).join(' ')));
}
