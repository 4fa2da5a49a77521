import type { Ecosystem } from '../ecosystem.ts';
import { cargo } from './cargo.ts';
import { cmake } from './cmake.ts';
import { dotnet } from './dotnet.ts';
import { go } from './go.ts';
import { gradle } from './gradle.ts';
import { javascript } from './javascript.ts';
import { make } from './make.ts';
import { maven } from './maven.ts';
import { php } from './php.ts';
import { python } from './python.ts';
import { ruby } from './ruby.ts';

export const ECOSYSTEMS: Ecosystem[] = [
  javascript,
  python,
  cargo,
  go,
  maven,
  gradle,
  cmake,
  ruby,
  php,
  dotnet,
  make,
];
