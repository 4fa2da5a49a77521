import { cargo } from './cargo.ts';
import { ctest } from './ctest.ts';
import { dotnet } from './dotnet.ts';
import { go } from './go.ts';
import { gradle } from './gradle.ts';
import { javascript, packageManagers } from './javascript.ts';
import { maven } from './maven.ts';
import { php } from './php.ts';
import { python, tox } from './python.ts';
import { ruby } from './ruby.ts';
import type { Toolchain } from './toolchain.ts';

export const TOOLCHAINS: Toolchain[] = [
  python,
  tox,
  javascript,
  packageManagers,
  go,
  cargo,
  maven,
  gradle,
  ctest,
  ruby,
  php,
  dotnet,
];

export function startsRunner(text: string): boolean {
  return TOOLCHAINS.some(({ runners, wrapsOthers }) => !wrapsOthers && runners.test(text));
}

export function isConfig(path: string): boolean {
  return TOOLCHAINS.some(({ configs }) => configs.some(({ files }) => files.test(path)));
}
