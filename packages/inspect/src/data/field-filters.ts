import { HubError } from '@repohub/core';
import { compareNumber, LosslessNumber } from 'lossless-json';
import { Malformed, type NumberStyle, numberInCell, plainNumber } from './cell-numbers.ts';
import type { DataJob, FieldFilter } from './data-job.ts';

const ORDERINGS: FieldFilter['op'][] = ['lt', 'lte', 'gt', 'gte'];
/** A date may be just a month. */
const ISO_DATE = /^\d{4}-\d\d(?:$|-\d\d)/;
const DAY_LENGTH = '2026-01-31'.length;
const ZONE = /(?:Z|[+-]\d\d:?\d\d)$/i;
const MONTH_NAME = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b/i;
const OTHER_DATE =
  /^(?:\d\d?[-./]\d\d?[-./]\d{4}|\d\d?\/\d\d?\/\d\d|\d{4}[-./]\d\d?[-./]\d\d?)(?![\d.])/;
/** A quoted number in JSON is read in the same way as one in a table's cell. */
const QUOTED_NUMBERS: NumberStyle = { decimalMark: '.', delimiter: ',' };

/** Takes a field's value, and a function that gives it again with no number rounded. */
export type ValueTest = (value: unknown, exactly: () => unknown) => boolean;

/** Below zero if the value is less than the filter's. Undefined if they cannot be compared. */
type Comparison = (value: unknown, exactly: () => unknown) => number | undefined;

const HOLDS = {
  eq: (order?: number) => order === 0,
  ne: (order?: number) => order !== 0,
  lt: (order = 0) => order < 0,
  lte: (order = 1) => order <= 0,
  gt: (order = 0) => order > 0,
  gte: (order = -1) => order >= 0,
};

/** `style` is given for a table, whose cells are all text. An absent field passes only `exists: false`. */
export function valueTest(
  given: FieldFilter,
  { caseSensitive }: DataJob,
  style?: NumberStyle,
): ValueTest {
  const { op, value: wanted, value_type: type } = given;
  if (op === 'exists') {
    const isWanted = wanted?.toLowerCase() !== 'false';
    return (value) => (value !== undefined && !(style && value === '')) === isWanted;
  }
  if (wanted === undefined && type !== 'null') throw refusal(given, 'needs a value');
  if (op === 'contains') return containsTest(given, caseSensitive);
  // In JSON a text may be a version or an id, so only a date is refused as a bound there.
  const isBound =
    ORDERINGS.includes(op) && type !== 'string' && (style || looksLikeDate(wanted ?? ''));
  const filter = isBound ? withPlainBound(given, style ?? QUOTED_NUMBERS) : given;
  if (!isValid(filter)) throw refusal(filter, `has a value that is no ${type}`);
  const compare = style ? cellComparison(filter, style) : jsonComparison(filter);
  const holds = HOLDS[op];
  return (value, exactly) => value !== undefined && holds(compare(value, exactly));
}

/** Comparing amounts or dates as texts would silently give the wrong rows, so that is refused. */
function withPlainBound(filter: FieldFilter, style: NumberStyle): FieldFilter {
  const { field, value = '' } = filter;
  if (!/\d/.test(value) || ISO_DATE.test(value) || plainNumber(value)) return filter;
  try {
    return { ...filter, value: numberInCell(value, field, style) };
  } catch {
    throw refusal(
      filter,
      'needs a number such as 1234.5 or a date such as 2026-01-31; value_type string orders by characters, which is wrong for dates and amounts',
    );
  }
}

function isValid({ value = '', value_type: type }: FieldFilter): boolean {
  if (type === 'integer') return /^[+-]?\d+$/.test(value);
  if (type === 'number') return plainNumber(value) !== undefined;
  return type !== 'boolean' || /^(?:true|false)$/i.test(value);
}

function refusal({ field }: FieldFilter, problem: string): HubError {
  return new HubError('invalid_argument', `The filter on ${JSON.stringify(field)} ${problem}.`);
}

/** Matches a text that contains the value, or a list with such a text or with the value itself. */
function containsTest(filter: FieldFilter, caseSensitive: boolean): ValueTest {
  const fold = (text: string): string => (caseSensitive ? text : text.toLowerCase());
  const part = fold(filter.value ?? '');
  const compare = jsonComparison(filter);
  const has = (value: unknown): boolean => typeof value === 'string' && fold(value).includes(part);
  return (value, exactly) => {
    if (typeof value === 'number' || value instanceof LosslessNumber) return has(String(exactly()));
    if (!Array.isArray(value)) return has(value);
    return value.some(
      (each, at) => has(each) || compare(each, () => (exactly() as unknown[])[at]) === 0,
    );
  };
}

/** With no `value_type`, the filter's text is read as whatever the field holds. */
function jsonComparison({
  field,
  op,
  value: wanted = '',
  value_type: type,
}: FieldFilter): Comparison {
  const allows = (...types: string[]): boolean => type === undefined || types.includes(type);
  const digits = allows('integer', 'number') ? plainNumber(wanted) : undefined;
  const number = Number(digits);
  const ordersNumbers = digits !== undefined && ORDERINGS.includes(op);
  const ordersDates = !type && ORDERINGS.includes(op) && ISO_DATE.test(wanted);
  return (value, exactly) => {
    const isText = typeof value === 'string';
    // A word such as "never" is neither before nor after a date or a number.
    if ((ordersDates || ordersNumbers) && isText && !/\d/.test(value)) return undefined;
    if (ordersDates && (isText || typeof value === 'number'))
      return compareDates(String(value), wanted, field);
    // As texts, "99" would come after "1000". A year alone still orders dates.
    if (ordersNumbers && isText && !ISO_DATE.test(value))
      return compareNumber(
        plainNumber(value) ?? numberInCell(value, field, QUOTED_NUMBERS),
        digits,
      );
    if (typeof value === 'string')
      return allows('string') ? compareTexts(value, wanted) : undefined;
    if (typeof value === 'boolean')
      return allows('boolean') && String(value) === wanted.toLowerCase() ? 0 : undefined;
    if (value === null) return type === 'null' || (allows() && wanted === 'null') ? 0 : undefined;
    if (digits === undefined) return undefined;
    if (value instanceof LosslessNumber) return compareNumber(value.value, digits);
    if (typeof value !== 'number') return undefined;
    // Rounding can make two numbers equal, but never changes their order.
    return value === number ? compareNumber(String(exactly()), digits) : value - number;
  };
}

/** With no `value_type`, equality is of texts, and order is of numbers if the filter's value is one. */
function cellComparison(
  { field, op, value: wanted = '', value_type: type }: FieldFilter,
  style: NumberStyle,
): Comparison {
  if (type === 'null') return (cell) => (cell === '' ? 0 : undefined);
  if (type === 'boolean')
    return (cell) => compareTexts(String(cell).toLowerCase(), wanted.toLowerCase());
  const isOrder = ORDERINGS.includes(op);
  const digits = type === 'string' || (!type && !isOrder) ? undefined : plainNumber(wanted);
  const needsIsoDate = isOrder && !type && ISO_DATE.test(wanted);
  return (value) => {
    const cell = value as string;
    if (cell === '' && (isOrder || digits)) return undefined;
    if (digits) return compareNumber(numberInCell(cell, field, style), digits);
    return needsIsoDate ? compareDates(cell, wanted, field) : compareTexts(cell, wanted.trim());
  };
}

function compareDates(date: string, bound: string, field: string): number {
  if (!ISO_DATE.test(date)) {
    const subject = `has ${JSON.stringify(date.slice(0, 40))} in ${JSON.stringify(field)}`;
    throw new Malformed(`${subject}, and only dates written as 2026-01-31 can be ordered`);
  }
  // A bound with no time stands for its whole day or month.
  const wanted = bound.trim();
  if (wanted.length <= DAY_LENGTH) return compareTexts(date.slice(0, wanted.length), wanted);
  const apart = timeOf(date) - timeOf(wanted);
  // Dates have only milliseconds, and a log's times may have more digits.
  if (apart === 0) return Math.sign(fractionOf(date) - fractionOf(wanted));
  return Number.isNaN(apart) ? compareTexts(date, wanted) : apart;
}

/** A time that names no zone is taken as UTC, so that the hub's own zone does not matter. */
function timeOf(date: string): number {
  const isOpen = date.length > DAY_LENGTH && !ZONE.test(date);
  return Date.parse(isOpen ? `${date.replace(' ', 'T')}Z` : date);
}

function fractionOf(date: string): number {
  return Number(/\.\d+/.exec(date)?.[0] ?? 0);
}

function looksLikeDate(text: string): boolean {
  return OTHER_DATE.test(text) || MONTH_NAME.test(text);
}

function compareTexts(left: string, right: string): number {
  if (left === right) return 0;
  return left < right ? -1 : 1;
}
