import type { Ecosystem } from '../ecosystem.ts';
import { cargo } from './cargo.ts';
import { go } from './go.ts';
import { javascript } from './javascript.ts';
import { make } from './make.ts';
import { python } from './python.ts';

export const ECOSYSTEMS: Ecosystem[] = [javascript, python, cargo, go, make];
