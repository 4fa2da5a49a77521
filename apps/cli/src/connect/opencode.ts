import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { isRecord } from '@repohub/core';
import { defaultStateDirectory, NODE_PROGRAM } from '@repohub/core/hub';
import { editTable, placeItem, type Table } from './documents.ts';
import { editJson, jsonChange } from './edit-json.ts';
import { changeOf, type FileChange, inspect } from './file-changes.ts';
import { placeServer, type ServerForm } from './our-entries.ts';
import { type HostInstaller, packaged, SERVER_NAME, type SetUp } from './set-up.ts';

const PLUGIN_FOLDER = 'repohub-opencode';

/** The plugin adds the token. A `{file:…}` here would keep OpenCode from starting where that file is missing. */
const SERVER: ServerForm = {
  replacedKeys: ['command', 'environment', 'cwd', 'disabled'],
  headerKeys: ['headers'],
  fill(entry, url) {
    if (entry.enabled === false) delete entry.enabled;
    Object.assign(entry, { type: 'remote', url, oauth: false });
  },
};

export const opencode: HostInstaller = {
  title: 'OpenCode',
  userFolder,
  changes(setUp) {
    // OpenCode 1 lists its terminal's plugins in tui.json. OpenCode 2 copies that list to cli.json
    // once.
    const editTakenOver = (text: string): string =>
      text.includes(PLUGIN_FOLDER)
        ? editJson(text, (document) => placePlugin(document, setUp))
        : text;
    return [
      ...changesTo('opencode', setUp, editConfig),
      ...changesTo('tui', setUp, placePlugin),
      ...(setUp.project ? [] : [changeOf(path.join(userFolder(), 'cli.json'), editTakenOver)]),
    ];
  },
};

function editConfig(document: Table, setUp: SetUp): void {
  editTable(document, 'mcp', (mcp) => {
    const place = (servers: Table): void => placeServer(servers, SERVER, setUp);
    if (isRecord(mcp.servers) && !('type' in mcp.servers)) editTable(mcp, 'servers', place);
    else place(mcp);
  });
  placePlugin(document, setUp);
}

function userFolder(): string {
  const { OPENCODE_CONFIG_DIR, XDG_CONFIG_HOME } = process.env;
  return (
    OPENCODE_CONFIG_DIR || path.join(XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'opencode')
  );
}

/** Of the files that OpenCode merges, one gets the set-up, and the others lose any earlier one. */
function changesTo(name: string, setUp: SetUp, edit: typeof editConfig): FileChange[] {
  const { project, isRemoval } = setUp;
  const folders = project ? [project, path.join(project, '.opencode')] : [userFolder()];
  const files = folders.flatMap((folder) =>
    ['json', 'jsonc'].map((ending) => path.join(folder, `${name}.${ending}`)),
  );
  const present = files.filter((file) => existsSync(file));
  const chosen =
    present.findLast((file) => inspect(file, (text) => text.includes(SERVER_NAME))) ??
    present.at(-1) ??
    files[0];
  return files.map((file) =>
    jsonChange(file, (document) =>
      edit(document, { ...setUp, isRemoval: isRemoval || file !== chosen }),
    ),
  );
}

/** Both versions read `plugin`. `plugins` is only OpenCode 2's, and is used where the person has it. */
function placePlugin(document: Table, { stateDirectory, isRemoval }: SetUp): void {
  const listed = [document.plugin, document.plugins].flatMap((list) =>
    Array.isArray(list) ? list : [],
  );
  const [, earlier] = partsOf(listed.find(isOurPlugin));
  const options: Table = {
    ...(isRecord(earlier) && earlier),
    node: NODE_PROGRAM,
    stateDir: stateDirectory,
  };
  if (stateDirectory === defaultStateDirectory()) delete options.stateDir;

  const folder = packaged(PLUGIN_FOLDER);
  const isNewForm = 'plugins' in document;
  const wanted = isRemoval
    ? undefined
    : isNewForm
      ? { package: folder, options }
      : [folder, options];
  placeItem(document, 'plugin', isOurPlugin, isNewForm ? undefined : wanted);
  placeItem(document, 'plugins', isOurPlugin, isNewForm ? wanted : undefined);
}

/** Gives a listed plugin's path and options, from any of its three forms. */
function partsOf(item: unknown): unknown[] {
  if (Array.isArray(item)) return item;
  return isRecord(item) ? [item.package, item.options] : [item];
}

/** Only the folder's name is compared, so that an install elsewhere is replaced. */
function isOurPlugin(item: unknown): boolean {
  const [place] = partsOf(item);
  return typeof place === 'string' && path.basename(place) === PLUGIN_FOLDER;
}
