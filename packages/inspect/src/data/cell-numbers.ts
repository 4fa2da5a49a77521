/** Reads a table's cell as a number, the way that people and spreadsheets write one. */

/** A row that cannot be read. Its message goes on from "Line 7 of a.csv". */
export class Malformed extends Error {}

const MAX_LENGTH = 400;
const PLAIN = /^([+-]?)0*(\d*)(?:\.(\d*))?([eE][+-]?\d{1,4})?$/;
/** Matches a number whose separator may mark either a fraction or thousands. */
const ONE_MARK_AND_THREE_DIGITS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = {
  '.': /^[+-]?\d{1,3}(?:[,'’\s]\d{3})+(?:\.\d*)?$/,
  ',': /^[+-]?\d{1,3}(?:[.'’\s]\d{3})+(?:,\d*)?$/,
};

export interface NumberStyle {
  decimalMark: '.' | ',' | undefined;
  /** Tables with semicolons often have a decimal comma, so `1.234` may mean thousands. */
  delimiter: string;
}

/** Gives the number in JSON's spelling, or undefined if the text is no plain number. */
export function plainNumber(text: string): string | undefined {
  const [, sign, whole, fraction, exponent = ''] =
    (text.length <= MAX_LENGTH && PLAIN.exec(text)) || [];
  if (sign === undefined || !/\d/.test(text.replace(exponent, ''))) return undefined;
  return `${sign === '-' ? '-' : ''}${whole || '0'}${fraction ? `.${fraction}` : ''}${exponent}`;
}

export function numberInCell(
  cell: string,
  column: string,
  { decimalMark, delimiter }: NumberStyle,
): string {
  const subject = `has ${JSON.stringify(cell.slice(0, 40))} in ${JSON.stringify(column)}`;
  const text = cell.normalize('NFKC').replace('−', '-');
  const isDoubtful =
    ONE_MARK_AND_THREE_DIGITS.test(text) && (text.includes(',') || delimiter === ';');
  if (isDoubtful && !decimalMark) {
    throw new Malformed(`${subject}, which may be a fraction or thousands; pass decimal_mark`);
  }
  const marks = decimalMark ? [decimalMark] : (['.', ','] as const);
  for (const mark of marks) {
    const ungrouped = GROUPED[mark].test(text)
      ? text.replace(mark === '.' ? /[,'’\s]/g : /[.'’\s]/g, '')
      : text;
    const number =
      mark === ',' && ungrouped.includes('.')
        ? undefined
        : plainNumber(ungrouped.replace(mark, '.'));
    if (number !== undefined) return number;
  }
  throw new Malformed(`${subject}, which is no number`);
}
