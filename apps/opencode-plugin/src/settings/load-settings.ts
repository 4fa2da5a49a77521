import { homedir } from 'node:os';
import path from 'node:path';
import { messageOf } from '@repohub/core';
import { defaultStateDirectory, mcpUrlOf, readTextIfPresent } from '@repohub/core/hub';
import { parseJsonc } from '@repohub/core/jsonc';
import { describeIssues } from '@repohub/core/schemas';
import { type Settings, settingsSchema } from './schema.ts';

type Table = Record<string, unknown>;
type Environment = Record<string, string | undefined>;

const TEXT_VARIABLES = {
  REPOHUB_URL: 'url',
  REPOHUB_API_KEY: 'token',
  REPOHUB_TOKEN: 'token',
  REPOHUB_STATE_DIR: 'stateDir',
  REPOHUB_MCP_SERVER: 'mcpServer',
  REPOHUB_PLUGIN_GUARDS: 'guards.mode',
  REPOHUB_PLUGIN_SCOPE: 'scope.inject',
};

const SWITCH_VARIABLES = {
  REPOHUB_PLUGIN_RESCUE: 'guards.rescue',
  REPOHUB_PLUGIN_RECALL: 'recall.enabled',
  REPOHUB_PLUGIN_COMPACTION: 'compaction.enabled',
  REPOHUB_PLUGIN_COMMANDS: 'commands.enabled',
  REPOHUB_PLUGIN_SKILL: 'skill.enabled',
  REPOHUB_PLUGIN_HEALTH: 'health.enabled',
  REPOHUB_PLUGIN_DEBUG: 'debug',
};

/**
 * The environment beats the settings file, which beats the plugin's options. After a mistake in any,
 * only the way to the hub is kept, so that its tools still work while the features are off.
 */
export function loadSettings(options: unknown, env: Environment = process.env): Settings {
  try {
    return readSettings(options, env);
  } catch (error) {
    const stateDir =
      env.REPOHUB_STATE_DIR || (options as Table | undefined)?.stateDir || defaultStateDirectory();
    const mistake = `repohub's plugin is off, because of ${messageOf(error)}`;
    return { ...settingsSchema.parse({}), stateDir: String(stateDir), mistake };
  }
}

function readSettings(options: unknown, env: Environment): Settings {
  const home = env.HOME || homedir();
  const file =
    env.REPOHUB_CONFIG ||
    path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'opencode', 'repohub.json');
  const layers = [
    checked("the plugin's options", () => withVariables(options ?? {}, env)),
    checked(file, () => withVariables(readSettingsFile(file, Boolean(env.REPOHUB_CONFIG)), env)),
    ...variableLayers(env),
  ];
  const settings = settingsSchema.parse(layers.reduce(merged));

  const locate = (given: string): string =>
    path.resolve(path.dirname(file), given.replace(/^~(?=\/|$)/, home));
  const url = settings.url || env.REPOHUB_SERVER;
  const { guidance } = settings;
  return {
    ...settings,
    url: url ? from('url', () => mcpUrlOf(url)) : '',
    stateDir: settings.stateDir ? locate(settings.stateDir) : defaultStateDirectory(),
    guidance: {
      ...guidance,
      text: guidance.file
        ? from('guidance.file', () => readRequired(locate(guidance.file)))
        : guidance.text,
    },
  };
}

function readSettingsFile(file: string, isNamed: boolean): unknown {
  const text = isNamed ? readRequired(file) : (readTextIfPresent(file) ?? '');
  return parseJsonc(text);
}

function readRequired(file: string): string {
  const text = readTextIfPresent(file);
  if (text === undefined) throw new Error(`${file} does not exist.`);
  return text;
}

/** Variables are replaced after parsing, so that a quote in one stays text. */
function withVariables(settings: unknown, env: Environment): unknown {
  return JSON.parse(JSON.stringify(settings), (_key, value) =>
    typeof value === 'string'
      ? value.replace(/\{env:(\w+)\}/g, (_all, name) => env[name] ?? '')
      : value,
  );
}

function variableLayers(env: Environment): Table[] {
  return Object.entries({ ...TEXT_VARIABLES, ...SWITCH_VARIABLES }).flatMap(([name, key]) => {
    const text = env[name]?.trim();
    if (!text) return [];
    const word = name.startsWith('REPOHUB_PLUGIN_') ? text.toLowerCase() : text;
    const value = name in SWITCH_VARIABLES ? switchOf(word) : word;
    const [outer = '', inner] = key.split('.');
    return [checked(name, () => ({ [outer]: inner ? { [inner]: value } : value }))];
  });
}

function switchOf(word: string): boolean | string {
  if (['1', 'true', 'yes', 'on'].includes(word)) return true;
  return ['0', 'false', 'no', 'off'].includes(word) ? false : word;
}

/** Each source is checked alone, so that a mistake names where it is. */
function checked(source: string, read: () => unknown): Table {
  return from(source, () => {
    const layer = read();
    const { error } = settingsSchema.safeParse(layer, { reportInput: true });
    if (error) throw new Error(describeIssues(error, settingsSchema, 'key'));
    return layer as Table;
  });
}

function from<Value>(source: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new Error(`${source}: ${messageOf(error)}`);
  }
}

/** An empty text, such as that of an unset variable, does not override the lower layer. */
function merged(lower: Table, upper: Table): Table {
  const result = { ...lower };
  for (const [key, value] of Object.entries(upper)) {
    const isGroup = typeof value === 'object' && !Array.isArray(value);
    if (isGroup) result[key] = merged((lower[key] ?? {}) as Table, value as Table);
    else if (value !== '') result[key] = value;
  }
  return result;
}
