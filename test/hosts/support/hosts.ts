/** How each host is pointed at the scripted model and started. Nothing here concerns repohub. */
import path from 'node:path';
import type { Files } from '../../support/sandbox.ts';
import { HOST_PACKAGES } from './host-packages.ts';
import type { Answer } from './model-protocols.ts';
import { call } from './scripted-model.ts';

export interface RealHost {
  title: string;
  /** Its name for `repohub connect`. */
  name: 'claude' | 'codex' | 'opencode';
  program: string;
  /** The files of a home whose person has set the host up. */
  home(modelUrl: string): Files;
  /** The arguments of one turn without a terminal, in a new session or in an earlier one. */
  turn(prompt: string, session?: string): string[];
  /** What its model calls a tool of the hub. */
  prefix: string;
  /** Starts a subagent. */
  delegate(description: string, prompt: string): Answer;
}

export interface OpenCode extends RealHost {
  terminal: string[];
  delegate(description: string, prompt: string, agent?: string, session?: string): Answer;
  write(file: string, content: string): Answer;
  loadSkill(name: string): Answer;
}

export const HOST_ENVIRONMENT = {
  LANG: 'C.UTF-8',
  TERM: 'xterm-256color',
  npm_config_offline: 'true',
  ...Object.fromEntries(
    [
      'AUTOUPDATE',
      'MODELS_FETCH',
      'DEFAULT_PLUGINS',
      'LSP_DOWNLOAD',
      'SHARE',
      'CLAUDE_CODE',
      'FREE_MODELS',
    ].map((feature) => [`OPENCODE_DISABLE_${feature}`, '1']),
  ),
};

const LIMIT = { context: 100_000, output: 4000 };
const ONLINE_FEATURES = [
  'apps',
  'plugins',
  'remote_plugin',
  'daemon_auto_start',
  'daemon_updates',
  'api_key_model_discovery',
  'model_catalog_lookup',
  'unbounded_connection_retries',
];

function programOf(spec: string, name: string): string {
  return path.join(process.env.HOSTS_FOLDER ?? '', spec, 'node_modules/.bin', name);
}

function withComment(settings: object): string {
  return `// The person's own settings.\n${JSON.stringify(settings, null, 2)}\n`;
}

export const codex: RealHost = {
  title: 'Codex',
  name: 'codex',
  program: programOf(HOST_PACKAGES.codex, 'codex'),
  prefix: '',
  delegate: (_description, message) => call('spawn_agent', { message, task_name: 'child' }),
  home: (modelUrl) => ({
    '.codex/config.toml': `# The person's own settings.
model = "scripted"
model_provider = "scripted"
model_auto_compact_token_limit = 50000
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[features]
${ONLINE_FEATURES.map((feature) => `${feature} = false`).join('\n')}

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}"
wire_api = "responses"
`,
  }),
  // One test trusts the hooks as a person would, and goes without the last flag.
  turn: (prompt, session) => [
    'exec',
    '--strict-config',
    '--dangerously-bypass-hook-trust',
    ...(session ? ['resume', session] : []),
    prompt,
  ],
};

export const claude: RealHost = {
  title: 'Claude Code',
  name: 'claude',
  program: programOf(HOST_PACKAGES.claude, 'claude'),
  prefix: 'mcp__repohub__',
  delegate: (description, prompt) =>
    call('Agent', { description, prompt, subagent_type: 'general-purpose' }),
  home: (modelUrl) => ({
    '.claude/settings.json': JSON.stringify({
      env: {
        ANTHROPIC_BASE_URL: new URL(modelUrl).origin,
        ANTHROPIC_API_KEY: 'none',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CODE_AUTO_COMPACT_WINDOW: String(LIMIT.context),
      },
    }),
  }),
  turn: (prompt, session) => ['--print', ...(session ? ['--resume', session] : []), prompt],
};

export const opencode1: OpenCode = {
  title: 'OpenCode 1',
  name: 'opencode',
  program: programOf(HOST_PACKAGES.opencode1, 'opencode'),
  prefix: 'repohub_',
  terminal: [],
  home: (baseURL) => ({
    '.config/opencode/opencode.jsonc': withComment({
      $schema: 'https://opencode.ai/config.json',
      model: 'scripted/scripted',
      enabled_providers: ['scripted'],
      subagent_depth: 2,
      agent: {
        lead: { mode: 'subagent', description: 'Delegates in turn', permission: { task: 'allow' } },
        reader: {
          mode: 'subagent',
          description: 'Only reads',
          permission: { '*': 'deny', read: 'allow', grep: 'allow' },
        },
      },
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL, apiKey: 'none' },
          models: { scripted: { tool_call: true, limit: LIMIT } },
        },
      },
    }),
    // With these it takes its plugin kit for installed, and asks no registry.
    '.config/opencode/node_modules/.keep': '',
    '.config/opencode/package.json': '{"dependencies":{"@opencode-ai/plugin":"*"}}',
    '.config/opencode/package-lock.json':
      '{"lockfileVersion":3,"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}',
  }),
  turn: (prompt, session) => ['run', ...(session ? ['--session', session] : []), prompt],
  delegate: (description, prompt, subagent_type = 'general', task_id) =>
    call('task', { description, prompt, subagent_type, task_id }),
  write: (filePath, content) => call('write', { filePath, content }),
  loadSkill: (name) => call('skill', { name }),
};

export const opencode118: OpenCode = {
  ...opencode1,
  title: 'OpenCode 1.18',
  program: programOf(HOST_PACKAGES.opencode118, 'opencode'),
};

export const opencode2: OpenCode = {
  title: 'OpenCode 2',
  name: 'opencode',
  program: programOf(HOST_PACKAGES.opencode2, 'opencode'),
  prefix: 'repohub_',
  terminal: ['--standalone'],
  home(baseURL) {
    const rule = (action: string, effect: string): object => ({ action, resource: '*', effect });
    const onlyReading = [rule('*', 'deny'), rule('read', 'allow'), rule('grep', 'allow')];
    return {
      '.config/opencode/opencode.jsonc': withComment({
        model: 'scripted/scripted',
        experimental: { subagent_depth: 2 },
        agents: {
          lead: {
            mode: 'subagent',
            description: 'Delegates in turn',
            permissions: [rule('subagent', 'allow')],
          },
          reader: { mode: 'subagent', description: 'Only reads', permissions: onlyReading },
        },
        providers: {
          scripted: {
            package: '@opencode/ai/providers/openai-compatible',
            settings: { baseURL, apiKey: 'none' },
            models: { scripted: { capabilities: { tools: true }, limit: LIMIT } },
          },
        },
      }),
    };
  },
  turn: (prompt, session) => [
    'run',
    '--standalone',
    ...(session ? ['--session', session] : []),
    prompt,
  ],
  delegate: (description, prompt, agent = 'general', sessionID) =>
    call('subagent', { description, prompt, agent, sessionID }),
  write: (file, content) => call('write', { path: file, content }),
  loadSkill: (id) => call('skill', { id }),
};
