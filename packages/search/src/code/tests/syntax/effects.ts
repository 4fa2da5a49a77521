/** What a statement does that matters to a test: it asserts, skips, ends the run or only logs. */
import type { TestRules } from '../reading/test-rules.ts';
import { argumentsOf, calleeOf, pathOf } from './names.ts';
import { CALLS, isFunction, THROWS } from './node-types.ts';
import type { Syntax } from './syntax.ts';

const ASSERTING =
  /assert|expect|should|verify|(?:^|\.)(?:check|must|refute|require[._]|raises|warns|fail|flunk|panic|XCT(?:Fail|Unwrap)|Issue\.record|require$|unreachable|(?:not)?(?:deep|strict)*equals?$|ok$|throws|rejects)|^t\.(?:Error|Fatal|is|not|true|false|truthy|falsy|same|strict|match|like|type|has|error|snapshot)/i;
const QUIET =
  /^(?:e?print(?:ln|f)?|dbg|puts|pp?|echo|var_dump|(?:console|log|logger|fmt|System\.(?:out|err)|Console)\.(?:log|debug|info|warn|error|print|write)\w*|\w\.(?:Logf?|Helper|Parallel|diagnostic))$/i;

/** The nodes that run when a statement does, which leaves out the functions that it only defines. */
export function runBy(statement: Syntax): Syntax[] {
  const isCalledAtOnce = ({ field, parent }: Syntax): boolean =>
    field === 'function' && CALLS.has(parent?.type ?? '');
  return statement.all((node) => !isFunction(node) || isCalledAtOnce(node));
}

export function isAssertion(node: Syntax): boolean {
  if (node.type === 'assert_statement' || node.type === 'test_command' || node.standsFor)
    return true;
  // A throw under a condition is an assertion by hand.
  if (THROWS.has(node.type)) return node.parent?.field === 'consequence';
  const callee = calleeOf(node);
  // A helper that is handed the test can fail it.
  return (
    callee !== '' &&
    (ASSERTING.test(callee) || callee === 'REQUIRE' || argumentsOf(node)[0]?.value === 't')
  );
}

export function asserts(code: Syntax): boolean {
  return code.all().some(isAssertion);
}

export function isQuiet(statement: Syntax): boolean {
  return QUIET.test(calleeOf(statement)) || statement.type === 'string';
}

/** What a node calls or throws. */
function invokedBy(node: Syntax): string {
  return THROWS.has(node.type) ? pathOf(node.parts[0]) : calleeOf(node);
}

export function findCall(nodes: Syntax[], callees: RegExp): Syntax | undefined {
  return nodes.find((node) => {
    const invoked = invokedBy(node);
    return invoked !== '' && callees.test(invoked);
  });
}

export function skipIn(statement: Syntax, { skips }: TestRules): Syntax | undefined {
  return findCall(runBy(statement), skips);
}

/** An exit that reports success. */
export function cleanExitIn(nodes: Syntax[], { exits }: TestRules): Syntax | undefined {
  return nodes.find((node) => {
    if (!findCall([node], exits)) return false;
    const [status] = argumentsOf(THROWS.has(node.type) ? (node.parts[0] as Syntax) : node);
    return (
      !status || /^(?:0|None|true|EXIT_SUCCESS)$/.test(status.text) || /=\s*0\b/.test(node.text)
    );
  });
}
