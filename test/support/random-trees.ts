/** Small trees, edits and queries drawn from one vocabulary, so that they often meet. */
import fc from 'fast-check';

const word = fc.constantFrom(
  ...[
    'retry',
    'Retry',
    'RETRY',
    'retryLimit',
    'retry_limit',
    'limit',
    'task',
    'ta\u017Fk',
    'tas\u212A',
  ],
  ...['quota()', 'a.b', 'x', 'id', '42', '[ok]', 'élan', 'ÉLAN', 'Привет', 'привет', '한글', '😀'],
);
const line = fc
  .tuple(fc.array(word, { maxLength: 4 }), fc.constantFrom(' ', '', '\t'))
  .map(([words, gap]) => words.join(gap));

/** Filler long enough to put the lines around it in different index blocks and read buffers. */
const filler = fc.constantFrom(
  'z'.repeat(70_000),
  'plain filler\n'.repeat(1500),
  'plain filler\n'.repeat(6000),
);
const text = fc
  .tuple(
    fc.array(fc.oneof({ arbitrary: line, weight: 20 }, { arbitrary: filler, weight: 1 }), {
      maxLength: 8,
    }),
    fc.constantFrom('\n', '\n', '\r\n'),
    fc.boolean(),
  )
  .map(([lines, lineEnd, isTerminated]) => lines.join(lineEnd) + (isTerminated ? lineEnd : ''));

const content = fc.oneof(
  { weight: 8, arbitrary: text },
  { weight: 1, arbitrary: text.map((value) => `\uFEFF${value}`) },
  { weight: 1, arbitrary: text.map((value) => Buffer.from(`\uFEFF${value}`, 'utf16le')) },
  {
    weight: 1,
    arbitrary: text.map((value) => Buffer.from(value.replace(/[^\p{ASCII}é]/gu, 'é'), 'latin1')),
  },
  {
    weight: 1,
    arbitrary: fc.tuple(line, line).map(([before, after]) => `${before}\n\0${after}\n`),
  },
);

const folderName = fc.constantFrom(
  'src',
  'src',
  'lib',
  'a b',
  '.config',
  'dist',
  'vendor',
  'node_modules',
  'logs',
);
const fileName = fc.constantFrom(
  'a.ts',
  'b.ts',
  'a.log',
  'keep.log',
  '.env',
  'Makefile',
  'é.md',
  '-x',
  'build',
  'lib',
);
const folderPath = fc.array(folderName, { maxLength: 2 });
const inFolder = (name: fc.Arbitrary<string>): fc.Arbitrary<string> =>
  fc.tuple(folderPath, name).map(([folders, last]) => [...folders, last].join('/'));
const anyPath = inFolder(fc.oneof(fileName, folderName));

const glob = fc.constantFrom(
  ...[
    '*.log',
    '*.ts',
    'logs/',
    'logs',
    '/lib',
    'lib/',
    'src/*.ts',
    'src/**',
    '**/lib/**',
    '**/a.ts',
    '*',
  ],
  ...[
    'keep.log',
    '.env',
    '.config/',
    '[ab].ts',
    '[!a].ts',
    '*.{ts,md}',
    '?.ts',
    '??.md',
    'a b/',
    'src/**/b.ts',
  ],
);
const rule = fc.oneof(
  glob,
  glob.map((value) => `!${value}`),
  fc.constantFrom('# note', '', '[', '*.log  '),
);
const ignoreFile = fc.record({
  kind: fc.constant('write'),
  path: inFolder(fc.constantFrom('.gitignore', '.gitignore', '.ignore', '.rgignore')),
  content: fc
    .tuple(fc.array(rule, { maxLength: 3 }), fc.constantFrom('\n', '\r\n'))
    .map(([rules, end]) => rules.join(end)),
});
const write = fc.record({ kind: fc.constant('write'), path: inFolder(fileName), content });

export const trees = fc.array(
  fc.oneof({ arbitrary: write, weight: 6 }, { arbitrary: ignoreFile, weight: 1 }),
  {
    minLength: 8,
    maxLength: 25,
  },
);

export const edits = fc.array(
  fc.oneof(
    write,
    write,
    ignoreFile,
    fc.record({ kind: fc.constantFrom('rename', 'rename', 'link'), from: anyPath, path: anyPath }),
    fc.record({ kind: fc.constantFrom('remove', 'remove', 'repository'), path: anyPath }),
  ),
  { maxLength: 5 },
);

const escaped = word.map((value) => value.replace(/[.()[\]]/g, '\\$&'));
const piece = fc.oneof(
  { weight: 5, arbitrary: escaped },
  {
    weight: 3,
    arbitrary: fc.constantFrom(
      ...[
        '\\w+',
        '\\s*',
        '\\s',
        '.',
        '.*',
        '\\b',
        '^',
        '$',
        '\\d{2}',
        '[rt]',
        '[^a-y]',
        '\\p{Hangul}',
        '_?',
        '\\n',
      ],
    ),
  },
  {
    weight: 2,
    arbitrary: fc
      .tuple(escaped, escaped, fc.constantFrom('', '?', '+', '{2}', '{0,2}'))
      .map(([a, b, repeat]) => `(${a}|${b})${repeat}`),
  },
  {
    weight: 1,
    arbitrary: fc.constantFrom(
      '(?-i:Retry)',
      '(?i:TASK)',
      'ret{1,2}ry',
      'lim[a-z]t',
      '(?-u:\\xE9)',
      '(',
      '|',
    ),
  },
);
const pattern = fc.oneof(
  fc.record({
    mode: fc.constant('exact'),
    pattern: fc.oneof(
      word,
      word.map((value) => [...value].slice(0, 4).join('')),
      line.filter(Boolean),
    ),
  }),
  fc.record({
    mode: fc.constant('regex'),
    pattern: fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join('')),
  }),
);

const sometimes = <Value>(value: fc.Arbitrary<Value>): fc.Arbitrary<Value | undefined> =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, { arbitrary: value, weight: 1 });
const included = sometimes(fc.constant('include'));
const options = fc.record({
  case_sensitive: fc.boolean(),
  multiline: sometimes(fc.constant(true)),
  hidden: sometimes(fc.constant(true)),
  ignored: included,
  generated: included,
  vendor: included,
  include: sometimes(fc.array(glob, { minLength: 1, maxLength: 2 })),
  exclude: sometimes(fc.array(glob, { minLength: 1, maxLength: 2 })),
});

export const queries = fc.array(
  fc.tuple(pattern, options).map((parts) => Object.assign({}, ...parts)),
  { minLength: 4, maxLength: 8 },
);
