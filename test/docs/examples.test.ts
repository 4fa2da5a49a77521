/** Runs the examples of the README, the docs and the skills, as they stand in the Markdown. */
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { stripComments } from 'jsonc-parser';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createProgram } from '../../apps/cli/src/program.ts';
import manifest from '../../package.json' with { type: 'json' };
import { Sandbox } from '../support/sandbox.ts';
import { argumentsIn, parseOnly, WarmProgram } from './support/command-line.ts';
import { examplesIn, inlineCodeIn, pages } from './support/markdown.ts';
import { NOT_RUN, ONLY_PARSED, PAGE_SETTINGS } from './support/page-settings.ts';
import { Reader } from './support/reader.ts';
import { SAMPLE_FILES } from './support/sample-files.ts';

const sandbox = new Sandbox();
/** These would reach the person's own services and browser, so programs that do nothing stand in. */
const STUBS = ['systemctl', 'launchctl', 'open'];
/** It says that no service is running, or an install would wait for that one to stop. */
const STUB = '#!/bin/sh\ncase "$*" in *is-active* | print*) exit 3 ;; esac\n';
const SHOWN_REFUSAL = /^→ ([A-Z_]+):/;
const SHOWN_WARNING = /^warning \w+/gm;
const NOTHING_FOUND = /^(No match|No result|0 \w+)/m;
let hub;
let program;

beforeAll(async () => {
  // Few pages search by rank, so the others' projects need not be parsed.
  hub = await sandbox.start(sandbox.profile('search: { eager_files: 0 }'));
  const stubs = sandbox.folder(Object.fromEntries(STUBS.map((name) => [name, STUB])));
  for (const name of STUBS) chmodSync(path.join(stubs, name), 0o755);
  program = new WarmProgram({
    ...sandbox.env,
    PATH: `${stubs}:${sandbox.env.PATH}`,
    REPOHUB_STATE_DIR: hub.options.stateDirectory,
  });
});
afterAll(() => program.close());

/** The hub then has one project, `api`, in which the reader stands. */
async function newReader() {
  const projects = await (await hub.post('/admin/project.list', {})).json();
  for (const { alias } of projects) await hub.post('/admin/project.remove', { project: alias });
  const reader = new Reader(sandbox, hub, program, await hub.connect());
  await hub.add(reader.repository('code/api', SAMPLE_FILES));
  return reader;
}

function startsWithAny(text, starts) {
  return starts.some((start) => text.startsWith(start));
}

function checkNpmScript(line) {
  const [, script, rest] = /^npm (?:run )?(\S+)(.*)/s.exec(line);
  expect(Object.keys(manifest.scripts)).toContain(script);
  if (script !== 'start') return;
  const [args] = argumentsIn(`repohub serve ${rest.replace(/^ -- /, '')}`, sandbox.home);
  parseOnly(args);
}

function expectAsShown({ status, output }, shown) {
  const refusal = SHOWN_REFUSAL.exec(shown)?.[1];
  if (refusal) expect(JSON.parse(output).code).toBe(refusal);
  else expect(status, output).toBe(0);
  expect(output).not.toMatch(NOTHING_FOUND);
  for (const warning of shown.match(SHOWN_WARNING) ?? []) expect(output).toContain(warning);
}

async function tryCommand(reader, { text, shown }) {
  if (text.startsWith('npm ')) return checkNpmScript(text);
  if (startsWithAny(text, ONLY_PARSED)) return argumentsIn(text, sandbox.home).forEach(parseOnly);
  expect(text, 'Only repohub is run. List another command in NOT_RUN.').toMatch(/^repohub /);
  expectAsShown(await reader.type(text), shown);
}

async function tryExample(reader, example, setting) {
  if (example.kind === 'command') return tryCommand(reader, example);
  const text = example.kind === 'json' ? stripComments(example.text, ' ') : example.text;
  const isCall = example.kind === 'json' && !text.includes('mcpServers');
  const tool = example.tool ?? setting.tool;
  if (isCall && tool) return expectAsShown(await reader.call(tool, text), example.shown);
  expect(setting.check, 'Give this page a tool or a check in PAGE_SETTINGS.').toBeDefined();
  await setting.check(reader, text);
}

const isRun = ({ text }) => !startsWithAny(text, Object.keys(NOT_RUN));
const everyPage = pages().map((page) => ({ page, examples: examplesIn(page).filter(isRun) }));

describe.each(everyPage.filter(({ examples }) => examples.length > 0))('$page', (entry) => {
  const setting = PAGE_SETTINGS[entry.page] ?? {};
  const waitingSteps = new Map(Object.entries(setting.before ?? {}));
  let reader;
  beforeAll(async () => {
    reader = await newReader();
  });
  afterAll(() => expect([...waitingSteps.keys()], 'steps that no example needs').toEqual([]));

  for (const example of entry.examples) {
    const whole = `${example.tool ?? ''} ${example.text} ${example.shown}`;
    it(whole.replace(/\s+/g, ' ').trim().slice(0, 90), async () => {
      for (const [words, step] of waitingSteps) {
        if (!whole.includes(words)) continue;
        waitingSteps.delete(words);
        await step(reader);
      }
      await tryExample(reader, example, setting);
    });
  }
});

it('lists no exception and no page that is gone', () => {
  const texts = pages().flatMap((page) => examplesIn(page).map(({ text }) => text));
  const isUnused = (start) => !texts.some((text) => text.startsWith(start));
  expect([...Object.keys(NOT_RUN), ...ONLY_PARSED].filter(isUnused)).toEqual([]);
  expect(Object.keys(PAGE_SETTINGS).filter((page) => examplesIn(page).length === 0)).toEqual([]);
});

describe('commands that are named in passing', () => {
  const commandsBelow = (command) => [command, ...command.commands.flatMap(commandsBelow)];

  it('exist, and have the flags that are named', () => {
    const mentions = pages()
      .flatMap(inlineCodeIn)
      .filter((code) => code.startsWith('repohub '));
    expect(mentions).not.toEqual([]);
    for (const mention of mentions) {
      let command = createProgram();
      const flags = [];
      for (const word of mention.split(' ').slice(1)) {
        flags.push(...command.options.flatMap(({ long, short }) => [long, short]));
        const below = command.commands.find((each) => each.name() === word);
        const needsName = command.commands.length > 0 && command.registeredArguments.length === 0;
        if (word.startsWith('-')) expect([...flags, '--help'], mention).toContain(word);
        else if (needsName) expect(below, mention).toBeDefined();
        command = below ?? command;
      }
    }
  });

  it("are accepted, as the examples in each command's help", () => {
    for (const command of commandsBelow(createProgram())) {
      let help = '';
      command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
      const [, example] = /Example:\n {2}(repohub [^<>|\n]*)/.exec(help);
      argumentsIn(example, sandbox.home).forEach(parseOnly);
    }
  });
});
