/** Three tasks, each as an agent that makes no wrong move would do it with the hub, and without. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import type { Agent, Edit } from './agent.ts';

export interface Task {
  name: string;
  repository: string;
  /** The tests that decide the outcome, as a part of their names. */
  filter: string;
  /** Changes the copy before its first commit. `source` is the checkout with its history. */
  prepare?(root: string, source: string): void;
  withHub(agent: Agent): Promise<void>;
  withShell(agent: Agent): void;
  /** Texts that the finished change must have added. */
  adds: string[];
}

const WAIT_MS = 50_000;

function runTests(agent: Agent, filter: string): Promise<string> {
  const input = { capability_id: 'test', arguments: { filter }, wait_ms: WAIT_MS };
  return agent.call('run_execute', input);
}

function goTest(filter: string): string {
  return `go test -run ${filter} ./... 2>&1 | grep -v 'no test' | tail -30`;
}

/** The project's own fix is taken out again, and its test stays. */
const WALK_FIX = '903cff2596eac0f72538ac46d696058351f1c3fb';
const WALK_ISSUE = 'Walk misses the inline middlewares of a mounted subrouter';
const WALK_EDIT: Edit = {
  file: 'tree.go',
  before: '\t\t\tif err := walk(route.SubRoutes,',
  after: `\t\t\tif inline, ok := route.Handlers["*"].(*ChainHandler); ok {
\t\t\t\tmws = append(mws, inline.Middlewares...)
\t\t\t}
\t\t\tif err := walk(route.SubRoutes,`,
};

const fixBug: Task = {
  name: 'Fix a bug',
  repository: 'chi',
  filter: 'Walk',
  adds: ['inline.Middlewares'],
  prepare(root, source) {
    const fix = execFileSync('git', ['show', WALK_FIX, '--', 'tree.go'], { cwd: source });
    execFileSync('git', ['apply', '--reverse', '--quiet', '-C1'], { cwd: root, input: fix });
  },
  async withHub(agent) {
    await runTests(agent, 'Walk');
    agent.needs('expected 2 middlewares, got 1');
    await agent.call('search', { query: WALK_ISSUE, compact: false, limit: 3 });
    agent.needs('*ChainHandler');
    agent.edit(WALK_EDIT);
    assert.match(await runTests(agent, 'Walk'), /^test completed/);
  },
  withShell(agent) {
    agent.shell(goTest('Walk'));
    agent.needs('expected 2 middlewares, got 1');
    agent.shell('rg -n -i -t go walk');
    agent.needs('tree.go', 'func walk(');
    agent.readFrom('tree.go', 'func walk(');
    agent.needs('*ChainHandler');
    agent.edit(WALK_EDIT);
    assert.match(agent.shell(goTest('Walk')), /^ok/);
  },
};

const renameMethod: Task = {
  name: 'Rename a method',
  repository: 'gin',
  filter: 'Copy',
  adds: ['func (c *Context) Detach()', 'readWriteKeys(c.Detach())', 'ginctx.Detach()'],
  async withHub(agent) {
    const input = { symbol_name: 'Context.Copy', rename_to: 'Detach' };
    const reply = await agent.call('find_impact', input);
    const diff = reply.slice(reply.indexOf('--- a/')).trimEnd();
    assert.equal(agent.shell(`git apply <<'EOF'\n${diff}\nEOF`), '');
    assert.match(await runTests(agent, 'Copy'), /^test completed/);
  },
  withShell(agent) {
    agent.shell(`rg -n -t go '\\bCopy\\('`);
    const files = ['context.go', 'context_test.go', 'githubapi_test.go'];
    agent.needs(...files, 'io.Copy(out, src)');
    const replace = `perl -pi -e 's/\\bCopy\\(\\)/Detach()/' ${files.join(' ')}`;
    assert.match(agent.shell(`${replace} && ${goTest('Copy')}`), /^ok/);
  },
};

const OBJECTIVE = 'Add two validators of positional arguments';
const TITLES = ['Add UniqueArgs to args.go, with a test', 'Add EvenArgs to args.go, with a test'];

function append(file: string, code: string): string {
  return `cat >> ${file} <<'EOF'\n\n${code}\nEOF`;
}

function validator(name: string, body: string): string {
  const code = `func ${name}(cmd *Command, args []string) error {\n${body}\n\treturn nil\n}`;
  return append('args.go', code);
}

function testOf(name: string, refused: string): string {
  const code = `func Test${name}(t *testing.T) {
\tif _, err := executeCommand(getCommand(${name}, false), ${refused}); err == nil {
\t\tt.Fatal("Expected an error")
\t}
}`;
  return append('args_test.go', code);
}

const UNIQUE_ARGS = validator(
  'UniqueArgs',
  `\tfor i, arg := range args {
\t\tif stringInSlice(arg, args[:i]) {
\t\t\treturn fmt.Errorf("%q is given twice", arg)
\t\t}
\t}`,
);
const EVEN_ARGS = validator(
  'EvenArgs',
  `\tif len(args)%2 != 0 {
\t\treturn fmt.Errorf("accepts pairs of args, received %d", len(args))
\t}`,
);
const FIRST_TASK = `${UNIQUE_ARGS}\n${testOf('UniqueArgs', '"a", "a"')}`;
const LAST_TEST = testOf('EvenArgs', '"a"');
/** What must be known again before the last test can be written. */
const STANDING = [TITLES[1] as string, 'EvenArgs', 'getCommand(UniqueArgs, false)'];

/** The context is lost when the second validator is written, and its test is not. */
const resumeWork: Task = {
  name: 'Resume after compaction',
  repository: 'cobra',
  filter: 'Args',
  adds: ['func UniqueArgs', 'func TestUniqueArgs', 'func EvenArgs', 'func TestEvenArgs'],
  async withHub(agent) {
    const tasks = TITLES.map((title) => ({ title, checks: ['test?filter=Args'] }));
    await agent.call('workplan_create', { objective: OBJECTIVE, tasks });
    agent.shell(FIRST_TASK);
    await agent.call('workplan_complete', { taskID: 'T-001', expectedRevision: 1, run: true });
    agent.shell(EVEN_ARGS);

    agent.forget();
    const briefing = await agent.call('briefing');
    agent.needs('T-002');
    agent.shell('git diff');
    agent.needs(...STANDING);
    agent.shell(LAST_TEST);
    const expectedRevision = Number(/revision (\d+)/.exec(briefing)?.[1]);
    const input = { taskID: 'T-002', expectedRevision, run: true };
    assert.match(await agent.call('workplan_complete', input), /2 proven/);
  },
  withShell(agent) {
    const notes = '.git/notes.md';
    const list = TITLES.map((title) => `- [ ] ${title}`).join('\n');
    const tick = (name: string): string => `perl -pi -e 's/\\[ \\]/[x]/ if /${name}/' ${notes}`;
    agent.shell(append(notes, `${OBJECTIVE}\nCheck: go test -run Args ./...\n${list}`));
    assert.match(agent.shell(`${FIRST_TASK}\n${goTest('Args')}`), /^ok/);
    agent.shell(`${tick('Unique')}\n${EVEN_ARGS}`);

    agent.forget();
    agent.shell(`cat ${notes}; git status --short; git diff`);
    agent.needs(...STANDING);
    assert.match(agent.shell(`${LAST_TEST}\n${goTest('Args')}`), /^ok/);
    agent.shell(tick('Even'));
  },
};

export const TASKS = [fixBug, renameMethod, resumeWork];
