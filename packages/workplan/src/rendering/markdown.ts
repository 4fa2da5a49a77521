/** Text on one line, that no Markdown reader takes for markup or a link. */
export function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\\`*[\]<>&~|$@]|(?<![^\W_])_|_(?![^\W_])|:(?=\/\/)|(?<=www)\./gi, '\\$&');
}
