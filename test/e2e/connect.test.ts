import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { callTool, PROGRAM, runCommand } from '../support/hub-process.ts';
import { type Files, Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const CHEAPEST = '?tool_surface=core.v1&result_content=text';
const project = sandbox.repository({ 'a.ts': 'export const quota = 1;\n' }, 'api');
const hub = await sandbox.start(['--workspace', project], {
  stateDirectory: sandbox.newPath("it's $HOME "),
});

const OWN_FILES: Record<string, Files> = {
  opencode: {
    '.config/opencode/opencode.jsonc':
      '\uFEFF// Mine\r\n{\r\n\t"model": "a/b", // the usual\r\n\t"plugin": [\r\n\t\t"other" // keep\r\n\t],\r\n\t"mcp": {\r\n\t\t/* theirs */\r\n\t\t"x": {"type": "local", "command": ["x"]}\r\n\t}\r\n}\r\n',
  },
  codex: {
    '.codex/config.toml':
      '# Mine\r\nmodel = "a" # the usual\r\nratio = 1.0\r\n\r\n[mcp_servers.x] # theirs\r\ncommand = "x"\r\n\r\n# The end\r\n',
    '.codex/hooks.json': `${JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'mine' }] }] } }, null, 2)}\n`,
  },
  claude: {
    '.claude.json': '{\n  "numStartups": 12345678901234567890\n}\n',
    '.claude/settings.json':
      '{\n  "permissions": {\n    "allow": [\n      "Bash(ls)"\n    ]\n  }\n}\n',
  },
};

function connect(
  home: string,
  args: string[],
  cwd = project,
  stateDirectory = hub.options.stateDirectory,
) {
  const command = [process.execPath, PROGRAM, '--state-dir', stateDirectory, 'connect', ...args];
  return runCommand(command, { cwd, env: { ...sandbox.env, HOME: home } });
}

function filesIn(folder: string): Record<string, string> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (name) => !name.startsWith('.git/') && statSync(path.join(folder, name)).isFile(),
  );
  return Object.fromEntries(
    names.map((name) => [name, readFileSync(path.join(folder, name), 'utf8')]),
  );
}

function tokenFrom(helper: string): string {
  return JSON.parse(execFileSync('sh', ['-c', helper], { encoding: 'utf8' })).Authorization.slice(
    'Bearer '.length,
  );
}

describe.each(['opencode', 'codex', 'claude'])('connect %s', (host) => {
  it('keeps what the person wrote, changes nothing the second time, and is removed without a trace', async () => {
    const home = sandbox.folder(OWN_FILES[host]);
    const printed = await connect(home, [host, '--print']);
    expect(printed.stdout).toContain(hub.url);
    expect(filesIn(home)).toEqual(OWN_FILES[host]);
    expect((await hub.run(['token', 'list'])).stdout).not.toContain(`host-${host}`);

    expect((await connect(home, [host])).stdout).toContain(`created the token host-${host}`);
    const connected = filesIn(home);
    expect(Object.values(connected).join()).not.toContain('rh_');
    for (const [name, text] of Object.entries(OWN_FILES[host] ?? {})) {
      for (const word of String(text).match(/[\w.]+/g) ?? [])
        expect(connected[name]).toContain(word);
    }
    expect((await connect(home, [host])).stdout).toContain('kept the token');
    expect(filesIn(home)).toEqual(connected);

    expect((await connect(home, [host, '--remove'])).stdout).toContain('revoked the token');
    expect(filesIn(home)).toEqual(OWN_FILES[host]);
  });

  it('registers a project with no hub running, and keeps the token while another set-up needs it', async () => {
    const [home, state, folder] = [
      sandbox.folder(),
      sandbox.newPath('state'),
      sandbox.repository({ 'src/a': '' }),
    ];
    const inProject = (...args: string[]) =>
      connect(home, [host, ...args], path.join(folder, 'src'), state);
    expect((await inProject('--project', '--url', 'http://127.0.0.1:4100')).stdout).toContain(
      'start the hub: repohub serve --port 4100',
    );
    expect(filesIn(home)).toEqual({});
    expect(Object.values(filesIn(folder)).join()).toContain('http://127.0.0.1:4100/mcp');
    expect((await inProject()).stdout).not.toContain('add a project');

    expect((await inProject('--project', '--remove')).stdout).toContain('kept the token');
    expect(Object.keys(filesIn(folder))).toEqual(['src/a']);
    expect((await inProject('--remove')).stdout).toContain('revoked the token');
    expect(filesIn(home)).toEqual({});
  });
});

it.each([
  ['opencode', '.config/opencode/tui.json', '{"plugin": [', /tui.json cannot be edited/],
  ['opencode', '.config/opencode/opencode.json', '{"plugin": "one"}', /"plugin" is not a list/],
  ['opencode', '.config/opencode/opencode.json', '[]', /does not hold an object/],
  ['codex', '.codex/config.toml', 'model = ', /config.toml cannot be edited/],
  ['codex', '.codex/config.toml', Buffer.from('\uFEFFmodel = "a"', 'utf16le'), /utf-8/],
  ['claude', '.claude/settings.json', '{"hooks": 1}', /"hooks" is not a table/],
])('changes nothing for %s where %s is %j', async (host, file, content, message) => {
  const home = sandbox.folder({ [file]: content });
  const before = filesIn(home);
  const { status, stderr } = await connect(home, [host]);
  expect([status, filesIn(home)]).toEqual([2, before]);
  expect(stderr).toMatch(message);
});

it.each([
  ['url = "http://127.0.0.1:1/mcp"', CHEAPEST],
  [
    'url = "http://127.0.0.1:1/mcp?result-content=compact"',
    '?result-content=compact&tool_surface=core.v1',
  ],
  ['disabled_tools = ["checkpoint_write"]', '?result_content=text'],
])('chooses what costs least, as far as an entry with %s has left it open', async (line, query) => {
  const home = sandbox.folder({ '.codex/config.toml': `[mcp_servers.repohub]\n${line}\n` });
  await connect(home, ['codex']);
  expect(parseToml(readFileSync(path.join(home, '.codex/config.toml'), 'utf8'))).toMatchObject({
    mcp_servers: { repohub: { url: `${hub.url}${query}` } },
  });
});

it("takes over a hand-made Codex entry, keeping its choices, and puts hooks beside the person's", async () => {
  const home = sandbox.folder({
    '.codex/config.toml': `[mcp_servers.repohub]
url = "http://127.0.0.1:1/mcp?tool_surface=toolbox.v1"
bearer_token_env_var = "REPOHUB_TOKEN"
default_tools_approval_mode = "prompt" # I want to be asked

[[hooks.Stop]]
[[hooks.Stop.hooks]]
type = "command"
command = "mine"
`,
  });
  await connect(home, ['codex']);
  const text = readFileSync(path.join(home, '.codex/config.toml'), 'utf8');
  const { mcp_servers, hooks } = JSON.parse(JSON.stringify(parseToml(text)));
  expect(text).toContain('"prompt" # I want to be asked');
  expect(mcp_servers.repohub).toMatchObject({
    url: `${hub.url}?tool_surface=toolbox.v1&result_content=text`,
  });
  expect(mcp_servers.repohub.bearer_token_env_var).toBeUndefined();
  expect(Object.keys(hooks).sort()).toEqual(['PreToolUse', 'SessionStart', 'Stop']);
  expect(existsSync(path.join(home, '.codex/hooks.json'))).toBe(false);

  const client = await hub.connect(tokenFrom(mcp_servers.repohub.http_headers_helper));
  await expect(callTool(client, 'memory_backup', {})).rejects.toMatchObject({
    code: 'permission_denied',
  });
  expect(await callTool(client, 'status', {})).toMatchObject({ alias: 'api' });
  await connect(home, ['codex', '--remove']);
  expect(readFileSync(path.join(home, '.codex/config.toml'), 'utf8')).toMatch(
    /^\s*\[\[hooks.Stop\]\][^$]*"mine"\s*$/,
  );
});

it("writes OpenCode 2's own form where that is in use, through a link, and replaces an install elsewhere", async () => {
  const settings = {
    mcp: { servers: {} },
    plugins: [{ package: '/old/dist/repohub-opencode', options: { debug: true } }],
  };
  const home = sandbox.folder({
    'dotfiles/opencode.json': JSON.stringify(settings),
    '.config/opencode/.keep': '',
  });
  const link = path.join(home, '.config/opencode/opencode.json');
  symlinkSync(path.join(home, 'dotfiles/opencode.json'), link);
  await connect(home, ['opencode']);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(JSON.parse(readFileSync(link, 'utf8'))).toMatchObject({
    mcp: { servers: { repohub: { url: `${hub.url}${CHEAPEST}` } } },
    plugins: [{ package: path.join(PROGRAM, '../repohub-opencode'), options: { debug: true } }],
  });
});

it('leaves a skill that the person has edited, and replaces a token that was revoked', async () => {
  const home = sandbox.folder();
  await connect(home, ['codex']);
  const skill = '.codex/skills/repohub/SKILL.md';
  const edited = filesIn(home)[skill]?.replace('# Working', '# My way of working') ?? '';
  writeFiles(home, { [skill]: edited });
  await hub.run(['token', 'revoke', 'host-codex']);
  expect((await connect(home, ['codex'])).stdout).toContain('created the token');
  await connect(home, ['codex', '--remove']);
  expect(filesIn(home)).toEqual({ [skill]: edited });
});

it("answers Claude Code's hook events through the command that it was given, and is silent without a hub", async () => {
  const home = sandbox.folder();
  await connect(home, ['claude']);
  const { command } = JSON.parse(filesIn(home)['.claude/settings.json'] ?? '').hooks.PreToolUse[0]
    .hooks[0];
  const fire = (event: object, line = command): string =>
    execFileSync('sh', ['-c', line], {
      input: JSON.stringify({ session_id: 'root', cwd: project, ...event }),
      encoding: 'utf8',
    });

  const started = JSON.parse(fire({ hook_event_name: 'SessionStart', source: 'compact' }));
  expect(started.hookSpecificOutput.additionalContext).toContain(`api at ${project}`);
  const call = {
    hook_event_name: 'PreToolUse',
    agent_id: 'child',
    tool_input: { query: 'q', cwd: '/' },
  };
  expect(JSON.parse(fire(call)).hookSpecificOutput).toEqual({
    hookEventName: 'PreToolUse',
    updatedInput: { query: 'q', cwd: project, session: 'child', parent_session: 'root' },
  });
  expect(fire({ hook_event_name: 'SessionStart', cwd: home })).toBe('{}');

  const stopped = await sandbox.start();
  await stopped.stop();
  expect(fire(call, command.replace(hub.url, stopped.url))).toBe('');
  rmSync(path.join(hub.options.stateDirectory, 'hosts/claude.json'));
  expect(fire(call)).toBe('');
});

it.each([
  [
    'an inline hook of the same event',
    '[[hooks.PreToolUse]]\nmatcher = "Bash"\n\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "x"\n',
  ],
  ['dotted keys', 'mcp_servers.x.url = "u" # mine\n# The end\n'],
  ['an inline table', 'mcp_servers = { x = { url = "u" } } # mine\n'],
])(
  'takes Codex in and out of a file with %s, and keeps what was added since',
  async (_name, text) => {
    const home = sandbox.folder({ '.codex/config.toml': text });
    const file = path.join(home, '.codex/config.toml');
    await connect(home, ['codex']);
    expect(parseToml(readFileSync(file, 'utf8'))).toMatchObject({
      mcp_servers: { repohub: { url: `${hub.url}${CHEAPEST}` } },
    });
    const since = '\n# Mine too\n[tui]\ntheme = "a"\n# [old]\n';
    appendFileSync(file, since);
    await connect(home, ['codex', '--remove']);
    expect(readFileSync(file, 'utf8')).toBe(text + since);
  },
);

it('turns an entry on stdio into one that works, and keeps the comments around it', async () => {
  const next = '\n# Ask before changing\n[mcp_servers.docs]\nurl = "u"\n';
  const home = sandbox.folder({
    '.codex/config.toml': `[mcp_servers.repohub]\ncommand = "repohub"\nenabled = false\nenabled_tools = ["find"]\n\n[mcp_servers.repohub.env]\nA = "b"\n${next}`,
    '.config/opencode/opencode.json': '{\n  "mcp": {\n    // "old": {}\n  }\n}\n',
  });
  await connect(home, ['codex']);
  const text = filesIn(home)['.codex/config.toml'];
  expect(text).toContain(next);
  expect(text).toContain('enabled_tools = ["find", "host_hook"]');
  expect(text).not.toMatch(/command|false|env/);
  await connect(home, ['opencode']);
  await connect(home, ['opencode', '--remove']);
  expect(filesIn(home)['.config/opencode/opencode.json']).toContain('// "old": {}');
});

it("keeps the token of another machine's hub apart from a local one's, and contacts no one", async () => {
  const [home, state] = [sandbox.folder(), sandbox.newPath('state')];
  const run = (env: object, ...args: string[]) =>
    runCommand([process.execPath, PROGRAM, '--state-dir', state, 'connect', 'codex', ...args], {
      cwd: project,
      env: { ...sandbox.env, HOME: home, ...env },
    });
  const remote = ['--url', 'https://hub.example.invalid'];
  expect((await run({}, ...remote)).stderr).toContain('REPOHUB_TOKEN');
  expect(filesIn(home)).toEqual({});
  expect((await run({ REPOHUB_TOKEN: 'theirs' }, ...remote)).stdout).not.toContain('start the hub');
  const { mcp_servers } = JSON.parse(
    JSON.stringify(parseToml(filesIn(home)['.codex/config.toml'] ?? '')),
  );
  expect(tokenFrom(mcp_servers.repohub.http_headers_helper)).toBe('theirs');
  expect((await run({}, '--project')).stderr).toContain('connected to another hub');
});
