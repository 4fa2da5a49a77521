import fc from 'fast-check';
import { expect, it } from 'vitest';
import { damagedText, jumbleOf, runs } from '../../../../../test/support/fuzzing.ts';
import { withoutMacros } from '../languages/c-preprocessor.ts';
import { sourceOf } from '../languages/languages.ts';
import { termsOfFile } from '../ranking/file-terms.ts';
import { parseOutline } from './parse.ts';

const C = `#include "a.h"
#define LIMIT(x) (x)
typedef struct { int a, *b[2]; } cart;
enum e {
  FIRST_ONE
};
static int __cold add(void)
{
#if A
  if (a) {
#else /* b */
  if (b) {
#endif
  }
}
`;
const SAMPLES = {
  'a.md': '---\na: 1\n---\n# Top\n\nTitle\n-----\n\n```\n# no\n```\n## Part ##\n## Part\ntext\n',
  'a.c': C,
  'a.ts': `import a, { b } from './c';\n/** Doc */\nexport class A { #b = () => 1; get c() {} }
export const { d } = require('e'), f = { g() {} };\nmodule.exports.h = function () {};\n`,
  'a.py':
    'from . import a as b\n@c\nclass D(E):\n    """Doc"""\n    f = 1\n    def g(self): pass\n',
  'a.go': 'package a\nimport (b "c/d")\ntype E[T any] struct{ f, g int }\nfunc (e *E[T]) H() {}\n',
  'a.vue': `<template><a-b :c="d" @e="(f) => g">{{ h }}</a-b></template>
<script setup lang="ts">\nconst d = 1;\nfunction g() {}\nclass H { i() {} }\n</script>\n`,
  'a.ipynb': JSON.stringify(
    {
      cells: [
        {
          cell_type: 'code',
          source: ['%a\n', 'b = "c"\n', 'class D:\n  def e(): pass\n', 'f = 1'],
        },
      ],
    },
    null,
    1,
  ),
  'a.dart':
    "import 'a.dart';\nclass B {\n  final c = '$d';\n  @e\n  B.f() {}\n  int get g => 1;\n}\n",
  'a.rs': 'use a::{b, c::*};\nmod d;\nimpl<T> E<T> for &F { fn g() {} }\nenum H { I(u8) }\n',
};

it.for(Object.keys(SAMPLES))('gives a sound outline and digest of a damaged %s', async (file) => {
  let symbolCount = 0;
  const property = fc.asyncProperty(damagedText(SAMPLES[file]), async (text) => {
    const source = sourceOf(file, text);
    const outline = await parseOutline(file, source);
    const { symbols } = outline;
    symbols.forEach(({ docLine, startLine, line, endLine, parent }, index) => {
      const lines = [1, docLine, startLine, line, endLine, source.lineCount];
      expect(lines).toEqual(lines.toSorted((left, right) => left - right));
      expect(parent).toBeLessThan(index);
    });
    expect(new Set(symbols.map(({ key }) => key)).size).toBe(symbols.length);
    const { terms, postings } = termsOfFile(file, source, outline);
    expect(postings.length).toBe(terms.length);
    symbolCount += symbols.length;
  });
  await fc.assert(property, runs(20));
  expect(symbolCount).toBeGreaterThan(20);
});

it('only blanks characters where it takes out macros, and moves none', () => {
  const texts = fc.oneof(damagedText(C), jumbleOf(C.split(/(?<=\n)/), 20));
  const property = fc.property(texts, (text) => {
    const blanked = withoutMacros(text);
    const isKept = (at) => blanked[at] === text[at] || (blanked[at] === ' ' && text[at] !== '\n');
    expect(blanked.length).toBe(text.length);
    expect(text.split('').filter((_, at) => !isKept(at))).toEqual([]);
  });
  fc.assert(property, runs(100));
});
