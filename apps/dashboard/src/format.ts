import type { CallerName } from '@repohub/daemon/dashboard';

/** Characters that are not seen, or that reorder what is. */
const HIDDEN = /[^\P{Cc}\t\n]|[\p{Cf}\p{Zl}\p{Zp}]/gu;
const SPANS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

export function count(value: number): string {
  return value.toLocaleString('en');
}

export function bytes(value: number): string {
  const power = Math.min(3, Math.floor(Math.log10(value || 1) / 3));
  return `${(value / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
  const seconds = milliseconds / 1000;
  return seconds < 60
    ? `${seconds.toFixed(1)} s`
    : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

export function ago(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const span = SPANS.find(([, length]) => seconds >= length);
  return span
    ? new Intl.RelativeTimeFormat('en').format(-Math.floor(seconds / span[1]), span[0])
    : 'just now';
}

/** A person must be able to see every character of what they approve. */
export function spelledOut(text: string): string {
  return text
    .replace(/\r$/gm, '')
    .replace(HIDDEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

export function plural(amount: number, noun: string): string {
  return `${count(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** A few characters of the hash are enough to tell sessions apart, and are the same on every page. */
export function sessionName(hash: string): string {
  return `session ${hash.slice(0, 6)}`;
}

export function callerName({ token, session }: CallerName): string {
  return session ? `${token}, ${sessionName(session)}` : token;
}

/** `provenAt` starts with a commit's hash. */
export function shortCommit(text: string): string {
  return text.replace(/^(\w{12})\w+/, '$1');
}
