import type { ReportFormat } from '../test-result.ts';
import { cargo } from './cargo.ts';
import { go } from './go.ts';
import { junit } from './junit.ts';
import { tap } from './tap.ts';
import { testLines } from './test-lines.ts';
import { trx } from './trx.ts';

/** A report in one of these is a whole file, and may quote any other format. */
export const FILE_FORMATS: ReportFormat[] = [trx, junit, testLines];

/** These stand among other output, and one script may print several. */
export const PRINTED_FORMATS: ReportFormat[] = [go, cargo, tap];
