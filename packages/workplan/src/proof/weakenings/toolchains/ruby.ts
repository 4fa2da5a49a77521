import type { Setting } from '../settings.ts';
import { named, type Toolchain } from './toolchain.ts';

const HARMLESS_OPTION =
  /^(?:--(?:format|(?:no-|force-)?colou?r|order|profile|warnings|backtrace|tty|out)|-[fbwpo])\b/;

export const ruby: Toolchain = {
  runners: /\b(?:rspec|minitest|rake|rails test)\b|\bruby .*-Itest\b/,
  configs: [{ files: named('\\.rspec(?:-local)?'), read: readOptions }],
  setUpCode: named('(?:spec|rails|test)_helper\\.rb'),
  loadedBy({ name }) {
    const [, file] = /^(?:--require|-r)[ =]?(.+)/.exec(name) ?? [];
    return file ? [file, `spec/${file}`] : [];
  },
};

function readOptions(text: string): Setting[] {
  const options = text
    .replace(/^[ \t]*#.*/gm, '')
    .replace(/\s+/g, ' ')
    .trim()
    .split(/ (?=-)/);
  return options
    .filter((option) => option !== '' && !HARMLESS_OPTION.test(option))
    .map((name) => ({ name, value: '' }));
}
