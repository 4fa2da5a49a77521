/** `go test`, with subtests, examples and testify's suites. */
import { posix } from 'node:path';
import {
  type Case,
  importOf,
  type Mark,
  neverCollected,
  type Place,
  type Support,
  type TestRules,
} from '../tests/reading/test-rules.ts';
import { argumentsOf, calleeOf, declaredBy } from '../tests/syntax/names.ts';
import { CALLS } from '../tests/syntax/node-types.ts';
import { unwrapped } from '../tests/syntax/plain-tree.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';

const TEST_NAME = /^(?:Test|Fuzz|Example)(?!\p{Ll})/u;
const FAILS = /^t\.(?:Error|Fatal)f?$/;
const SUITE_HOOK = /^(?:(?:Setup|TearDown)(?:Suite|Test|SubTest)|(?:Before|After)Test)$/;
const PLATFORM =
  /_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|zos|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)(?=_test\.go$)/;

function tidy(node: Syntax): Syntax | undefined {
  if (node.type === 'literal_element') return unwrapped(node);
  if (node.type === 'interface_type' && node.parts.length === 0)
    return node.remade('type_identifier', 'any');
  if (node.type === 'raw_string_literal')
    return node.remade('interpreted_string_literal', JSON.stringify(node.text.slice(1, -1)));
  if (FAILS.test(calleeOf(node))) return withoutMessage(node);
  const list = node.childOfType('statement_list');
  if (!list) return node;
  if (node.type === 'block') return node.holding(list.children);
  list.type = 'block';
  return node;
}

/** A failure's wording expects nothing. A call in it stays, since that could skip the test first. */
function withoutMessage(call: Syntax): Syntax {
  const method = call.child('function')?.child('field');
  if (method) method.value = method.value.replace(/f$/, '');
  const calls = argumentsOf(call).filter((each) => each.all().some(({ type }) => CALLS.has(type)));
  call.child('arguments')?.holding(calls);
  return call;
}

/** An example is a test only by the output that its last comment expects. */
function exampleOf(title: string, body: Syntax): Case | undefined {
  const found = /\/\/\s*(?:unordered )?output:/i.exec(body.text);
  if (!found) return undefined;
  const comment = body.text.slice(found.index, -1).trimEnd();
  const output = body.leafAt(found.index, comment.length, comment.replace(/^\s*\/\/ ?/gm, ''));
  return { title, body, marks: [{ effect: 'plain', node: output }] };
}

function caseOf(node: Syntax, { path }: Place): Case | undefined {
  if (node.type === 'call_expression') {
    const [name, run] = argumentsOf(node);
    if (!name || run?.type !== 'func_literal' || !/^\w+\.Run$/.test(calleeOf(node)))
      return undefined;
    if (/testing\.B\b/.test(run.child('parameters')?.text ?? '') || !path.endsWith('_test.go'))
      return undefined;
    const isInTest = node
      .ancestors()
      .some((outer) => TEST_NAME.test(outer.child('name')?.text ?? ''));
    const title = name.type === 'interpreted_string_literal' ? name.text.slice(1, -1) : name.quote;
    return isInTest ? { title, body: run.child('body'), marks: [] } : undefined;
  }
  if (node.type !== 'function_declaration' && node.type !== 'method_declaration') return undefined;
  const title = node.child('name')?.text ?? '';
  const body = node.child('body');
  if (!body || !TEST_NAME.test(title) || title === 'TestMain') return undefined;
  if (title.startsWith('Example')) return exampleOf(title, body);
  const receiver = receiverOf(node);
  const marks: Mark[] = receiver
    ? [{ effect: 'plain', node: receiver, words: `the receiver ${receiver.text}` }]
    : [];
  if (receiver && node.child('parameters')?.parts.length)
    marks.push(neverCollected(receiver, 'it is a method'));
  return { title, body, marks };
}

function receiverOf(node: Syntax): Syntax | undefined {
  return node
    .child('receiver')
    ?.all()
    .find(({ type }) => type === 'type_identifier');
}

function supportOf(node: Syntax, { path }: Place): Support[] | undefined {
  const name = node.child('name')?.text ?? '';
  if (node.type === 'package_clause' || /^(?:Benchmark|Example)/.test(name)) return [];
  if (
    node.type === 'function_declaration' &&
    (name === 'TestMain' || name === 'init') &&
    path.endsWith('_test.go')
  )
    return [{ role: 'runner', node, names: [] }];
  const receiver = receiverOf(node)?.text;
  if (receiver)
    return [
      SUITE_HOOK.test(name)
        ? { role: 'hook', node, names: [] }
        : { role: 'addition', node, names: [receiver] },
    ];
  if (!/^(?:import|var|const|type)_declaration$/.test(node.type)) return undefined;

  const isSpec = ({ type }: Syntax): boolean => type.endsWith('_spec');
  return node
    .all((each) => !isSpec(each))
    .filter(isSpec)
    .map((spec): Support => {
      const module = spec.child('path')?.text.slice(1, -1);
      const local =
        spec.child('name')?.text ?? posix.basename(module?.replace(/[/.]v\d+$/, '') ?? '');
      if (module) return importOf(spec, local, module);
      const names = declaredBy(spec).filter((each) => each !== '_');
      return { role: names.length > 0 ? 'definition' : 'loose', node: spec, names };
    });
}

function marksOfFile(root: Syntax, path: string): Mark[] {
  const head = root.source.text.slice(root.start, root.childOfType('package_clause')?.start);
  const lines = [...head.matchAll(/^\/\/go:build .*/gm)];
  const constraints = lines.length > 0 ? lines : [...head.matchAll(/^\/\/ ?\+build .*/gm)];
  const marks = constraints.map(
    ({ 0: line, index }): Mark => ({
      effect: 'gate',
      node: root.leafAt(index, line.length, line.replace(/^.*?build|\s/g, '')),
    }),
  );
  const clause = root.childOfType('package_clause');
  if (clause?.text === 'package documentation') marks.push(neverCollected(clause, clause.text));
  const platform = PLATFORM.exec(path)?.[0];
  return platform
    ? [
        ...marks,
        { effect: 'gate', node: root.leafAt(0, 0, platform), words: `the platform in ${path}` },
      ]
    : marks;
}

export const goTests: TestRules = {
  tidy,
  caseOf,
  declarers: /\.Run\(/g,
  supportOf,
  marksOfFile,
  conventions: [/^(?!(?:.*\/)?[_.]).*_test\.go$/],
  sees: (user, definer) => posix.dirname(user) === posix.dirname(definer),
  sharesProcess: true,
  tampers: ({ type, text }, isTestCode) =>
    !isTestCode && type === 'interpreted_string_literal' && /^"-test\.(?:run|skip)=\w/.test(text),
  skips: /\.Skip(?:f|Now)?$(?<=^(?:\w|tt|tb|test|\w+\.T)\.\w+)/,
  exits: /^(?:os|syscall)\.Exit$/,
  mocks: /^(?:recover|runtime\.Goexit|flag\.Set|\w+\.Setenv|(?:go)?monkey\.\w+)$/,
};
