/** Cuts an impact down to the parts of a short reply. */

import { plural, preview } from '@repohub/core';
import type { ChangeImpact, Impact } from '../../code/impact/find-impact.ts';
import type { NearTestFile } from '../../code/impact/nearest-tests.ts';
import { languageOf } from '../../code/languages/languages.ts';
import { inTurns } from '../../code/navigation/nearest-mentions.ts';
import { roleOfPath } from '../../code/ranking/roles.ts';
import type { Reference } from '../../code/references/describer.ts';
import type { Chunk } from '../../code/symbols/outline.ts';
import { TITLE_SEPARATOR } from '../../code/symbols/test-names.ts';
import { describeAbsence } from '../common/server-remarks.ts';
import type { ChangedItem, ImpactReference, ImpactReply, ImpactTest } from './impact-reply.ts';

const MAX_TEST_NAMES = 2;
const FILES_WITH_TEST_NAMES = 3;
const MAX_NAME_LENGTH = 60;
/** A signature may be cut short. */
const COMPARED_TITLE_LENGTH = 20;
const MAX_GUESSES = 2;
/** More symbols than this in a new or deleted file are told as the file. */
const MAX_SYMBOLS_OF_WHOLE_FILE = 3;

type Followed = Impact['symbols'][number];

/** By file, the most urgent first. A changed test is told among the tests. */
export function changedItemsOf({ symbols, files, hits }: ChangeImpact): ChangedItem[] {
  const changedItemOf = (symbol: Followed): ChangedItem => {
    const at = symbols.indexOf(symbol);
    const imports = hits.filter(({ subject, use }) => subject === at && use === 'import');
    return { ...itemOf(symbol, imports), moved_to: counterpartOf(symbol, symbols)?.path };
  };
  const paths = new Set(
    [
      ...symbols.filter(({ path, isTest }) => !isTest && roleOfPath(path) === 'source'),
      ...files,
    ].map(({ path }) => path),
  );
  return [...paths].flatMap((file): ChangedItem[] => {
    const own = symbols.filter(({ path }) => path === file);
    const listed = own.filter(
      (each) => !each.isTest && !(each.change === 'added' && counterpartOf(each, symbols)),
    );
    const change = files.find(({ path }) => path === file)?.change;
    if (listed.length === 0) return [{ file, change: change ?? 'body' }];
    if (!change || listed.length <= MAX_SYMBOLS_OF_WHOLE_FILE) return listed.map(changedItemOf);
    const dangling = change === 'removed' ? listed.filter(({ totals }) => totals?.name) : [];
    return [{ file, change }, ...dangling.map(changedItemOf)];
  });
}

/** A symbol that was removed from one file and added to another has moved. */
function counterpartOf(
  { path, chunk, change }: Followed,
  symbols: Followed[],
): Followed | undefined {
  const wanted = change === 'removed' ? 'added' : change === 'added' && 'removed';
  return symbols.find(
    (other) =>
      other.change === wanted && other.path !== path && chunk && other.chunk?.key === chunk.key,
  );
}

/** An import counts as a use only of what is gone. */
function itemOf(
  { path, chunk, change, totals, isSampled, inText }: Followed,
  imports: Reference[],
): ChangedItem {
  return {
    file: path,
    symbol: chunk?.key,
    change: change ?? 'other',
    line: change === 'removed' ? undefined : chunk?.line,
    uses:
      totals &&
      totals.compiler + totals.resolved - imports.filter(({ basis }) => basis !== 'name').length,
    uses_by_name: totals?.name || undefined,
    name_in_text: inText,
    may_have_more_uses: isSampled || undefined,
  };
}

/**
 * The users that a change may break come with their text, and symbols take turns so that each has
 * some. Of a changed body's users only a few are named, and its tests are left to their own list.
 */
export function referencesOfChange(
  { symbols, hits, errors }: ChangeImpact,
  limit: number,
): { references: ImpactReference[]; leftOut: number } {
  const usersOf = (wanted: RegExp): Reference[][] =>
    symbols.map(({ change = '' }, at) =>
      wanted.test(change)
        ? hits.filter(
            ({ subject, use }) => subject === at && (use !== 'import' || change === 'removed'),
          )
        : [],
    );
  const faulty = new Set(
    errors
      .flatMap((each) => ('result' in each ? each.result.errors : []))
      .map(({ path, line }) => `${line} ${path}`),
  );
  // What has moved needs only its imports mended, and a line with an error is told there.
  const needsLook = (hit: Reference, _at: number, all: Reference[]): boolean =>
    !faulty.has(`${hit.line} ${hit.path}`) &&
    (hit.use === 'import' ||
      !counterpartOf(symbols[hit.subject] as Followed, symbols) ||
      !all.some(({ path, use }) => path === hit.path && use === 'import'));
  const breaking = inTurns(usersOf(/removed|signature/).map((users) => users.filter(needsLook)));
  const others = inTurns(usersOf(/body/).map(oneForEachUser));
  const room = Math.max(0, Math.min(limit / 2, limit - breaking.length));
  const chosen = new Set([...breaking.slice(0, limit), ...others.slice(0, room)]);
  const references = hits
    .filter((hit) => chosen.has(hit))
    .map((hit) => {
      const { path, chunk, change } = symbols[hit.subject] as Followed;
      return { ...referenceOf(hit, change !== 'body'), uses: `${path}#${chunk?.key}` };
    });
  return { references, leftOut: Math.max(0, breaking.length - limit) };
}

/** A guess by name is worth a line only where nothing better is known. */
function oneForEachUser(hits: Reference[]): Reference[] {
  const outsideTests = hits.filter(
    ({ path, holder }) => !holder?.isTest && roleOfPath(path) !== 'test',
  );
  const sure = outsideTests.filter(({ basis }) => basis !== 'name');
  const users = new Map<string, Reference>();
  for (const hit of sure.length > 0 ? sure : outsideTests.slice(0, MAX_GUESSES)) {
    const user = `${hit.path}#${hit.holder?.chunk.key}`;
    if (!users.has(user)) users.set(user, hit);
  }
  return [...users.values()];
}

export function referenceOf(
  { path, line, use, basis, enclosing, text }: Reference,
  withText: boolean,
): ImpactReference {
  return {
    file: path,
    start_line: line,
    end_line: line,
    kind: use,
    basis,
    within: enclosing.kind === 'Block' || enclosing.kind === 'Test' ? undefined : enclosing.key,
    text: withText ? text : undefined,
  };
}

export function testOf(
  { path, reason, tests, through, isGuess }: NearTestFile,
  rank: number,
): ImpactTest {
  const isNamed = tests.length > 0 && rank < FILES_WITH_TEST_NAMES;
  return {
    file: path,
    reason,
    names: isNamed
      ? [...new Set(tests.map((test) => preview(titleOf(test), MAX_NAME_LENGTH)))].slice(
          0,
          MAX_TEST_NAMES,
        )
      : undefined,
    count: tests.length || undefined,
    by_name: isGuess || undefined,
    through: through.length > 0 ? through : undefined,
  };
}

/** A title that is worked out when the test runs names nothing, so the outermost one stands for it. */
function titleOf({ name, key, signature }: Chunk): string {
  const isComputed = signature.includes(`(${name.slice(0, COMPARED_TITLE_LENGTH)}`);
  return isComputed && key.includes(TITLE_SEPARATOR)
    ? (key.split(TITLE_SEPARATOR)[0] as string)
    : name;
}

/** A file that its runner passes over, unless it is set up otherwise, comes after the others. */
export function collectedFirst(files: NearTestFile[]): NearTestFile[] {
  const isPassedOver = ({ path }: NearTestFile): number =>
    Number(languageOf(path)?.tests?.collected?.test(path) === false);
  return files.toSorted((left, right) => isPassedOver(left) - isPassedOver(right));
}

export function diagnosticsOf(
  { errors }: ChangeImpact,
  limit: number,
): Pick<ImpactReply, 'diagnostics' | 'diagnostics_scope'> {
  const answers = errors.filter((each) => 'result' in each);
  const all = answers.flatMap(({ result }) => result.errors);
  const sentences = errors.map((each) => {
    if ('reason' in each)
      return `Not checked for errors: ${describeAbsence(each).replace(/^T/, 't')}.`;
    const { errors: own, oldCount, checkedCount, uncheckedCount } = each.result;
    const asides = [
      oldCount > 0 && `${oldCount} older`,
      uncheckedCount > 0 && `${plural(uncheckedCount, 'further file')} not checked`,
    ].filter(Boolean);
    const count = own.length > 0 ? plural(own.length, 'new error') : 'No new errors';
    return `${count} from the ${each.server} server in ${plural(checkedCount, 'changed or using file')}${asides.length > 0 ? ` (${asides.join('; ')})` : ''}.`;
  });
  if (all.length > limit) sentences.push(`The first ${limit}:`);
  const diagnostics = all.slice(0, limit).map(({ path, ...error }) => ({ file: path, ...error }));
  return {
    diagnostics: answers.length > 0 ? diagnostics : undefined,
    diagnostics_scope: sentences.join(' ') || undefined,
  };
}
