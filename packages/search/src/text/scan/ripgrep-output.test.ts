import fc from 'fast-check';
import { expect, it } from 'vitest';
import { inPieces, jumbleOf, pieceLengths, runs } from '../../../../../test/support/fuzzing.ts';
import { OutputParser } from './ripgrep-output.ts';

const NOTICE = ': binary file matches (found "\\0" byte around offset 7)\n';
const text = jumbleOf(['a', './', '12', ':', '\n', ': binary file matches'], 5).map((given) =>
  Buffer.from(given.replaceAll('\0', '')).toString(),
);
const file = fc.record({
  path: text.filter((path) => path !== ''),
  lines: fc.array(
    fc.tuple(
      fc.integer({ min: 1 }),
      text.map((line) => line.replaceAll('\n', '')),
    ),
    { maxLength: 3 },
  ),
  endsInBinary: fc.boolean(),
});

function printed({ path, lines, endsInBinary }) {
  const heading = lines.length > 0 ? `./${path}\0` : '';
  const matches = lines.map(([number, line]) => `${number}:${line}\n`).join('');
  return `${heading}${matches}${endsInBinary ? `./${path}${NOTICE}` : ''}`;
}

it('reads each line and notice, whatever the paths hold and wherever the pipe cuts', () => {
  const files = fc.uniqueArray(file, { selector: ({ path }) => path, maxLength: 4 });
  const property = fc.property(files, pieceLengths, (found, lengths) => {
    const heard = [];
    const parser = new OutputParser({
      line: (path, number, bytes, start, end) =>
        heard.push([path, number, bytes.toString('utf8', start, end)]) > 0,
      binary: (path, hadMatches) => heard.push([path, hadMatches]),
    });
    const output = Buffer.from(found.map(printed).filter(Boolean).join('\n'));
    for (const piece of inPieces(output, lengths)) parser.push(piece);
    parser.end();
    expect(heard).toEqual(
      found.flatMap(({ path, lines, endsInBinary }) => [
        ...lines.map((line) => [path, ...line]),
        ...(endsInBinary ? [[path, lines.length > 0]] : []),
      ]),
    );
  });
  fc.assert(property, runs(200));
});
