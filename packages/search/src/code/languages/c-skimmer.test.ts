import { expect, it } from 'vitest';
import { parseOutline } from '../parsing/parse.ts';
import { isInProse } from '../symbols/outline.ts';
import { skimC } from './c-skimmer.ts';
import { sourceOf } from './languages.ts';

async function symbolsOf(file, text) {
  const { symbols } = await parseOutline(file, sourceOf(file, text));
  return symbols.map(({ key, startLine, endLine }) => `${key} ${startLine}-${endLine}`);
}

it('leaves the grammar no body, table, field, comment or macro', () => {
  const text = `/* top */\n#define A 1\nstruct s { int field; };\nint t[] = {\n  { 2 } };\nint f(void) {\n  if (a) { g("}", '}'); } }\n`;
  expect(skimC(text, false).code.replace(/\s+/g, ' ')).toBe(
    ' struct s { }; int t[] = { }; int f(void) { } ',
  );
});

it('keeps what a body defines', async () => {
  const text = `int f(void)
{
#define OPEN {
  struct local { int a; } b;
}
int g(void)
{
  if (a) { enum { INNER }; }
}
int h(void) { typedef int own; }
`;
  expect(await symbolsOf('a.c', text)).toEqual([
    'f 1-5',
    'f.OPEN 3-3',
    'f.local 4-4',
    'g 6-9',
    'g.INNER 8-8',
    'h 10-10',
    'h.own 10-10',
  ]);
});

it('ends a macro with its last line, past comments and before a blank line', async () => {
  const text = `#define A(x) { \\\n  /* } */ \\\n  x }\n#define B 1 /* one\n two */\n#define C \\\n  2 \\\n\nint d;\n`;
  expect(await symbolsOf('a.c', text)).toEqual(['A 1-3', 'B 4-5', 'C 6-7', 'd 9-9']);
});

it('reads on after a macro whose arguments end in a comma', async () => {
  const text = `static DECLARE_RANGE(range,\n  0, 11, ITEM(20, 0),\n);\n\nstatic int after(void)\n{\n  return 0;\n}\n`;
  expect(await symbolsOf('a.c', text)).toContain('after 5-8');
});

it('keeps the members of a C++ class, whatever stands in its head or its strings', async () => {
  const text = `struct alignas(8) A {\n  int f() const { return R"x(})")x"[1'0]; }\n  void g();\n};\n`;
  expect(await symbolsOf('a.cc', text)).toEqual(['A 1-4', 'A.f 2-2', 'A.g 3-3']);
});

it('knows the comments and strings of a body that it passed over', async () => {
  const text = 'int f(void) {\n  /* noted */ call("quoted"); // ended\n}\n';
  const { prose } = await parseOutline('a.c', sourceOf('a.c', text));
  const words = ['noted', 'call', 'quoted', 'ended'];
  expect(words.map((word) => isInProse(prose, text.indexOf(word)))).toEqual([
    true,
    false,
    true,
    true,
  ]);
});

it.for([
  ['a.c', 'static ownAtomic size_t used = 0;\n', ['used 1-1']],
  ['a.c', 'asmlinkage long call(void)\n{\n}\nstruct own_t kept;\n', ['call 1-3', 'kept 4-4']],
  ['a.c', 'CALL_DEFINE2(send, int, fd,\n  void *, to)\n{\n}\nint b;\n', ['send 1-4', 'b 5-5']],
  ['a.c', 'LANG_FUNCTION(length)\n{\n}\n', ['length 1-3']],
  [
    'a.cc',
    'class A {\n  void f()\n      EXCLUSIVE_LOCKS_REQUIRED(lock);\n};\n',
    ['A 1-4', 'A.f 2-3'],
  ],
])('names what stands beside a macro, in case %#', async ([file, text, symbols]) => {
  expect(await symbolsOf(file, text)).toEqual(symbols);
});
