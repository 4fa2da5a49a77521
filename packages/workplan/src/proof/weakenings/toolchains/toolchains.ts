import { python, tox } from './python.ts';
import type { Toolchain } from './toolchain.ts';

export const TOOLCHAINS: Toolchain[] = [python, tox];
