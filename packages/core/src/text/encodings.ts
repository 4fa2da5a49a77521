import iconv from 'iconv-lite';
import { HubError } from '../errors.ts';

export const UTF8 = 'utf-8';

const ALL_ASCII = Buffer.from(Array.from({ length: 128 }, (_, code) => code));

/** Checks an encoding's name, and spells UTF-8 one way. */
export function parseEncoding(name: string): string {
  const label = name.trim().toLowerCase();
  if (/^utf[-_ ]?8$/.test(label)) return UTF8;
  if (iconv.encodingExists(label)) return label;
  throw new HubError(
    'invalid_argument',
    `encoding ${JSON.stringify(name)} is unknown. Use utf-8, cp949, euc-kr, shift_jis, latin1 ` +
      'or another name that iconv-lite knows.',
  );
}

/** Whether a file of ASCII bytes reads as the same text in this encoding. */
export function extendsAscii(encoding: string): boolean {
  return encoding === UTF8 || iconv.decode(ALL_ASCII, encoding) === ALL_ASCII.toString();
}
