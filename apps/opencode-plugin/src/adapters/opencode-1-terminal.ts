import type { Element } from '@opentui/solid';
import { onCleanup } from 'solid-js';
import type { ServerEntry } from '../opencode.ts';
import { loadSettings } from '../settings/load-settings.ts';
import {
  type DialogSize,
  KEY_PRIORITY,
  OVERLAY_COMMAND,
  PlanPanels,
  type Terminal,
} from '../terminal/plan-panels.ts';

interface Api {
  state: {
    config: { mcp?: Record<string, ServerEntry> };
    path: { directory: string };
    session: { get(id: string): { parentID?: string; directory?: string } | undefined };
  };
  route: { current: { params?: { sessionID?: string } } };
  theme: { current: Record<string, unknown> };
  ui: {
    toast(toast: object): void;
    dialog: { replace(render: () => Element): void; setSize(size: DialogSize): void };
  };
  slots: {
    register(plugin: {
      slots: { sidebar_content(context: unknown, props: { session_id: string }): Element };
    }): void;
  };
  keymap: {
    registerLayer(layer: {
      priority?: number;
      commands?: object[];
      bindings?: object[];
    }): () => void;
  };
}

const COLOURS = {
  heading: 'text',
  plain: 'text',
  muted: 'textMuted',
  good: 'success',
  doubtful: 'warning',
  bad: 'error',
};

export async function tui(
  { state, route, theme, ui, slots, keymap }: Api,
  options: unknown,
): Promise<void> {
  const rootOf = (id: string): string => {
    const parent = state.session.get(id)?.parentID;
    return parent ? rootOf(parent) : id;
  };
  const terminal: Terminal = {
    serverEntry: (name) => state.config.mcp?.[name],
    originOf: (session) => ({
      cwd: state.session.get(session)?.directory ?? state.path.directory,
      session,
      parent_session: rootOf(session),
    }),
    currentSession: () => route.current.params?.sessionID,
    colourOf: (tone) => theme.current[COLOURS[tone]],
    showToast: (toast) => ui.toast(toast),
    showDialog: (render) => ui.dialog.replace(render),
    sizeDialog: (size) => ui.dialog.setSize(size),
    bindKeys(actions) {
      const bindings = Object.entries(actions).map(([key, cmd]) => ({ key, cmd }));
      onCleanup(keymap.registerLayer({ priority: KEY_PRIORITY, bindings }));
    },
  };
  const panels = new PlanPanels(terminal, loadSettings(options));

  slots.register({
    slots: { sidebar_content: (_context, props) => panels.sidebar(() => props.session_id) },
  });
  const { id: name, title, slash: slashName, aliases: slashAliases } = OVERLAY_COMMAND;
  const run = (): void => panels.openOverlay();
  keymap.registerLayer({
    commands: [
      { name, title, slashName, slashAliases, category: 'repohub', namespace: 'palette', run },
    ],
  });
}
