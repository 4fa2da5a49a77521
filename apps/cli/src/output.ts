/** Exit statuses are grep's. */
export const EXIT_NO_MATCH = 1;
export const EXIT_FAILURE = 2;

/** Control characters other than tab and line feed, which a terminal would act on. */
const TERMINAL_CONTROLS = /[^\P{Cc}\t\n]/gu;

function write(stream: NodeJS.WriteStream, text: string): void {
  stream.write(`${stream.isTTY ? text.replace(TERMINAL_CONTROLS, '\uFFFD') : text}\n`);
}

export function print(text: string): void {
  write(process.stdout, text);
}

/** Writes to stderr, so that a pipe gets only the data. */
export function remark(text: string): void {
  write(process.stderr, text);
}

export function printResult(options: { json?: boolean }, data: unknown, text: string): void {
  print(options.json ? JSON.stringify(data, null, 2) : text);
}

const BORDER_PARTS = ['top', 'bottom', 'left', 'right', 'mid'].flatMap((side) => [
  side,
  `${side}-mid`,
]);
const CORNERS = ['top-left', 'top-right', 'bottom-left', 'bottom-right'];
const NO_BORDERS = Object.fromEntries([...BORDER_PARTS, ...CORNERS].map((part) => [part, '']));

export async function table(head: string[], rows: (string | number)[][]): Promise<string> {
  // Most commands print no table, and should not pay for loading this.
  const { default: Table } = await import('cli-table3');
  const layout = new Table({
    head,
    chars: { ...NO_BORDERS, middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  layout.push(...rows);
  return layout.toString().replace(/ +$/gm, '');
}

/** Quotes a word for a POSIX shell, where it needs that. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
