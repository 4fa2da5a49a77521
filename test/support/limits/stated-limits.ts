/** Reads the table of docs/limits.md, so that the page itself says what is tested. */
import { readFileSync } from 'node:fs';
import { errorRemedies } from '../../../packages/core/src/index.ts';

const PAGE = new URL('../../../docs/limits.md', import.meta.url);
const UNITS: Record<string, number> = { KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };

export interface StatedLimit {
  name: string;
  /** The first amount in its cell, as it is written and as a number. */
  amount: string;
  value: number;
  profileKey: string | undefined;
  /** Only for a limit that refuses. */
  code: string | undefined;
}

function limitIn(row: string): StatedLimit {
  const [name = '', value = '', key = '', outcome = ''] = row.slice(2).split(/ ?\| ?/);
  const [amount = '', digits = '', unit = ''] = /(\d[\d,]*\d|\d)(?: (.iB))?/.exec(value) ?? [];
  const firstWord = /^`(\w+)`/.exec(outcome)?.[1] ?? '';
  return {
    name,
    amount,
    value: Number(digits.replaceAll(',', '')) * (UNITS[unit] ?? 1),
    profileKey: key.replaceAll('`', '') || undefined,
    code: Object.hasOwn(errorRemedies, firstWord) ? firstWord : undefined,
  };
}

export const STATED_LIMITS: StatedLimit[] = readFileSync(PAGE, 'utf8')
  .split('\n')
  .filter((line) => line.startsWith('| '))
  .slice(2)
  .map(limitIn);

export function statedLimit(name: string): StatedLimit {
  const limit = STATED_LIMITS.find((each) => each.name === name);
  if (!limit) throw new Error(`docs/limits.md has no row "${name}".`);
  return limit;
}
